"""The prose of reStructuredText, as docutils parses it.

Docutils gives lines but no columns, so each block is looked up on its lines in the file.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from plainsay.errors import InputError, needs_extra
from plainsay.formats.documents.document import Document, text_document
from plainsay.formats.documents.prose import Prose, Use, blank, one_line
from plainsay.formats.documents.source_map import line_starts
from plainsay.text.decoding import Encoding

with needs_extra("files"):
    from docutils import frontend, utils
    from docutils.parsers.rst import Parser, states

_DIRECTIVE = re.compile(r"([ \t|*+-]*+)(\.\. +(\|[^|]+\| +)?([\w.:+-]+?) ?::)(?= |$)(.*)")
_OPTION = re.compile(r"\s+:[\w-]+:(?: |$)")
# Directives whose content is prose: from their first line, after a version, or after arguments.
_ADMONITIONS = re.compile(
    "admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning|"
    "topic|sidebar|rubric|centered|compound|epigraph|highlights|pull-quote"
)
_VERSIONED = re.compile("version(added|changed|removed)|deprecated")
_CONTAINERS = re.compile(
    r"figure|container|(rst-)?class|only|ifconfig|table|list-table|hlist|glossary|tabs?|tab-\w+|"
    r"group-tab|dropdown|card|grid[\w-]*|(\w+:)?(function|method|attribute|data|exception|module|"
    r"option|envvar|describe|confval|property)|\w+:\w+"
)
_QUOTATIONS = ("epigraph", "highlights", "pull-quote")
_NEVER_PROSE = re.compile(
    r"code(-block)?|sourcecode|literalinclude|highlight|math|image|toctree|contents|index|meta|"
    r"(default-)?role|sectnum|auto\w+|currentmodule|doctest|test\w+|parsed-literal|graphviz"
)
_MOST_SEARCHED = 10_000_000
_TEXT_BLOCKS = ("paragraph", "title", "term", "line", "attribution")
# A title or a term is a target of links, and a longer word would push a table's borders out.
_READ_ONLY = ("title", "term", "block_quote", "table", "citation")
_TEXT_PART = re.compile(r"(?P<space>\s+)|(?P<escape>\x00.?)|[^\s\x00]+(?: [^\s\x00]+)*", re.S)


def read_restructured(name: str, source: str, encoding: Encoding) -> Document:
    reader = _Reader(Prose(name), source)
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = len(source) * 8 + 1
    tree = utils.new_document(name, settings)
    Parser(inliner=_bounded_inliner(name)).parse("\n".join(reader.lines), tree)
    reader.add(tree, Use.EDIT)
    return text_document(reader.prose, "rst", source, _escape, encoding)


def _bounded_inliner(name: str) -> Any:
    """Docutils searches the rest of a paragraph for the end of each unclosed mark."""
    inliner = states.Inliner()
    parse = inliner.parse

    def parse_if_quick(text: str, line: int, *context: Any) -> Any:
        if len(text) * sum(map(text.count, "*`|_")) > _MOST_SEARCHED:
            raise InputError(f"{name}, line {line}: the paragraph has too much markup. Split it.")
        return parse(text, line, *context)

    inliner.parse = parse_if_quick
    return inliner


def _escape(text: str, _at: int) -> str:
    special = r"[\\*`|_\[]|^[-+:.>#(]|(?<=:):|(?<=^\w)[.)]|(?<=^\d\d)[.)]"
    return re.sub(special, r"\\\g<0>", one_line(text))


class _Reader:
    def __init__(self, prose: Prose, source: str) -> None:
        self.prose = prose
        self._starts = line_starts(source)
        # Docutils would widen tabs, and end lines at other characters than editors do.
        spaced = re.sub("[\x00\v\f\x1c-\x1e\x85\u2028\u2029]", " ", source)
        self.lines = [_inner_tabs_as_spaces(line) for line in re.split(r"\r\n?|\n", spaced)]
        self._directives: dict[int, str] = {}
        self._reached: dict[int, int] = {}  # How far each line has been read.
        self._line = 0
        for number in range(len(self.lines)):
            if found := _DIRECTIVE.match(self.lines[number]):
                self._mask_directive(number, found)

    def _mask_directive(self, number: int, found: re.Match[str]) -> None:
        """Make a directive a field if it holds prose, and otherwise a comment.

        So none is ever run, and those of Sphinx and its extensions need no definitions.
        """
        indent, marker, substitution, name, rest = found.groups()
        name = name.lower()
        has_arguments = not (_ADMONITIONS.fullmatch(name) or _VERSIONED.fullmatch(name))
        if substitution or (has_arguments and not _CONTAINERS.fullmatch(name)):
            self.lines[number] = indent + ".. ".ljust(len(marker), "x") + rest
            if not substitution and not _NEVER_PROSE.fullmatch(name):
                self.prose.leave_out("directives", name)
            return
        if "|" not in indent and (has_arguments or _VERSIONED.fullmatch(name)):
            rest = re.sub(".+" if has_arguments else r"^ *\S+", lambda each: blank(each[0]), rest)
        self.lines[number] = f"{indent}:{'x' * (len(marker) - 2)}:{rest}"
        self._directives[number + 1] = name
        in_options = has_arguments
        for after in range(number + 1, len(self.lines)):
            line = self.lines[after]
            if not line[len(indent) :].strip() or line[: len(indent) + 1].strip():
                break
            if _DIRECTIVE.match(line) or not (in_options or _OPTION.match(line)):
                break
            self.lines[after], in_options = "", True

    def add(self, node: Any, use: Use) -> None:
        tag = node.tagname
        if tag in _READ_ONLY or (tag == "field" and self._directives.get(node.line) in _QUOTATIONS):
            use = Use.READ
        if tag == "system_message":
            if node["level"] > 2 and any(child.tagname == "literal_block" for child in node):
                self.prose.leave_out("markup that is not valid, at line", node.get("line", ""))
        elif tag in _TEXT_BLOCKS:
            self._add_block(node, use)
            self.prose.separate("\n" if tag == "line" and node.children else "\n\n")
        elif tag != "#text" and not self._is_metadata(node):
            for child in node.children:
                self.add(child, use)
            if tag == "line_block" and node.parent.tagname != "line_block":
                self.prose.separate()

    def _is_metadata(self, node: Any) -> bool:
        is_first = node.tagname == "field" and not self.prose.length
        return is_first and node.line not in self._directives

    def _add_block(self, node: Any, use: Use) -> None:
        raw_lines = node.rawsource.split("\n")
        origins = self._find(raw_lines, node.line or self._line + 1)
        if origins is None:
            at = self._starts[min(self._line, len(self._starts) - 1)]
            self.prose.add(one_line(node.astext()), at, Use.READ, at)
            return
        starts = [0, *accumulate(len(line) + 1 for line in raw_lines)]

        def origin(at: int) -> int:
            index = min(bisect_right(starts, at), len(origins)) - 1
            return origins[index] + at - starts[index]

        for text, start, inline_use in _inlines(node):
            for part in _TEXT_PART.finditer(text):
                first, last = origin(start + part.start()), origin(start + part.end())
                if part["space"]:
                    self.prose.add_space(first, last, max(use, inline_use))
                else:
                    shown = part[0][1:].strip() if part["escape"] else part[0]
                    is_fixed = bool(part["escape"]) and shown.isalnum()
                    self.prose.add(shown, first, max(use, inline_use, Use(is_fixed)), last)

    def _find(self, raw_lines: list[str], near: int) -> list[int] | None:
        """The offset of each line. Docutils' line numbers can be a little out."""
        for first in (near - 1, near - 2, near, near - 3, near + 1):
            lines = self.lines[max(0, first) : first + len(raw_lines)]
            if first < 0 or len(lines) < len(raw_lines):
                continue
            columns = [
                len(line.rstrip()) - len(raw)
                if line.rstrip().endswith(raw) and line.lstrip()[:1] != "|"
                else line.find(raw, self._reached.get(number, 0))
                for number, (line, raw) in enumerate(zip(lines, raw_lines, strict=True), first)
            ]
            placed = list(enumerate(columns, first))
            if all(column >= self._reached.get(number, 0) for number, column in placed):
                for (number, column), raw in zip(placed, raw_lines, strict=True):
                    self._reached[number] = column + len(raw)
                self._line = first + len(lines)
                return [self._starts[number] + column for number, column in placed]
        return None


def _inlines(block: Any) -> Iterator[tuple[str, int, Use]]:
    """Each run of a block's text, with its offset in the block. A NUL stands for a backslash."""
    raw, position = block.rawsource, 0
    for node in block.children:
        is_text = node.tagname == "#text"
        written = (str(node) if is_text else node.rawsource).replace("\x00", "\\")
        start = (
            -1 if node.tagname == "target" and not node.children else raw.find(written, position)
        )
        if start < 0:
            continue
        position = start + len(written)
        if is_text:
            yield str(node), start, Use.EDIT
        elif node.tagname in ("emphasis", "strong"):
            inner = str(node.children[0])
            yield inner, start + max(0, written.find(inner.replace("\x00", "\\"))), Use.EDIT
        elif node.tagname not in ("footnote_reference", "citation_reference"):
            shown = re.search(r"`+([^`<]+)", written)
            yield (
                shown[1].rstrip() if shown else written,
                start + (shown.start(1) if shown else 0),
                Use.CONTEXT,
            )


def _inner_tabs_as_spaces(line: str) -> str:
    body = line.lstrip()
    return line[: len(line) - len(body)] + body.replace("\t", " ")
