"""The prose of Markdown and MDX. Code blocks are left out. Inline code and links are context."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

import pyromark

from plainsay.formats.documents.dialects import HIDDEN, PLACEHOLDER, mask_extensions, mask_mdx
from plainsay.formats.documents.document import Document, text_document
from plainsay.formats.documents.prose import Prose, Use, one_line
from plainsay.formats.documents.webpage import Elements, escape_html
from plainsay.text.decoding import Encoding

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | pyromark.Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
)
_USES = {"CodeBlock": Use.SKIP, "MetadataBlock": Use.SKIP, "Image": Use.SKIP, "Link": Use.CONTEXT}
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
_ADMONITION = re.compile(
    r"\{(admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|"
    r"dropdown|margin|sidebar|topic|card|tab-item|tab-set)\}"
)
_CALLOUT = re.compile(r"\s*>\s*\[!(?!quote|cite)\w+\]", re.IGNORECASE)
_TEXT_PART = re.compile(f"{HIDDEN}+|{PLACEHOLDER}+|[^{HIDDEN}{PLACEHOLDER}]+")
_HIDING_TAG = re.compile(r"<(title|script|style|template|svg|math|iframe|select|textarea|nav|pre)>")
_DEEPEST = 12

_Line = tuple[str, int]  # Part of a block's content, and its offset in the file.


def read_markdown(name: str, source: str, encoding: Encoding, kind: str = "md") -> Document:
    reader = _Reader(Prose(name), source, kind == "mdx")
    # The parser does not take a lone carriage return for a line end everywhere.
    masked = re.sub(r"\r(?!\n)", "\n", source)
    if kind == "mdx":
        masked = mask_mdx(masked, reader.prose)
    reader.read([(mask_extensions(masked), 0)], 0)
    return text_document(reader.prose, kind, source, reader.escape, encoding)


class _Reader:
    def __init__(self, prose: Prose, source: str, is_mdx: bool) -> None:
        self.prose = prose
        self._source = source
        self._is_mdx = is_mdx
        self._elements = Elements(prose)
        self._html_edges: list[int] = []  # Where each block of HTML starts and ends.

    def escape(self, text: str, at: int) -> str:
        if bisect_right(self._html_edges, at) % 2:
            return escape_html(text)
        text = re.sub(r"[\\`*_\[\]<>|~&#${}]|^[-+=:]|!$", r"\\\g<0>", one_line(text))
        return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)

    def read(self, lines: list[_Line], depth: int) -> None:
        text, origin = _join(lines)
        held: list[_Line] | None = None  # The content of a block that is parsed once it ends.
        for kind, value, start, end in _events(text):
            tag, details = _unwrap(value) if kind in ("Start", "End") else ("", None)
            if held is not None and kind != "End":
                held += _split(text, start, end, origin)
            elif held is not None:
                self._read_held(tag, held, depth)
                held = None
            elif kind == "Start" and (tag == "HtmlBlock" or self._holds_prose(tag, details)):
                held = []
            elif kind == "Start":
                self._elements.open(tag, _use(tag, details, self._source, origin(start)))
            elif kind == "End":
                self._elements.close(tag)
            elif kind == "InlineHtml" and _is_only_mentioned(text, start, end):
                self._add("Code", value, value, origin(start), origin(end - 1) + 1)
            elif kind == "InlineHtml":
                self._elements.feed(text[start:end], lambda at, by=start: origin(at + by))  # type: ignore[misc]
            elif end > start:
                self._add(kind, value, text[start:end], origin(start), origin(end - 1) + 1)
            if tag and tag not in _INLINE:
                self.prose.separate()

    def _holds_prose(self, tag: str, details: Any) -> bool:
        """MyST fences its admonitions, and in MDX an indent does not make code."""
        if tag != "CodeBlock":
            return False
        info = _unwrap(details)[1]
        return self._is_mdx if info is None else bool(_ADMONITION.match(info))

    def _read_held(self, tag: str, lines: list[_Line], depth: int) -> None:
        if not lines:
            return
        if tag == "HtmlBlock":
            self._html_edges += [lines[0][1], lines[-1][1] + len(lines[-1][0])]
            self._elements.feed(*_join(lines))
        elif depth < _DEEPEST:
            self.read(lines, depth + 1)
        else:
            self.prose.leave_out("blocks that are nested too deeply")

    def _add(self, kind: str, value: Any, written: str, start: int, end: int) -> None:
        use = self._elements.use
        if use == Use.SKIP:
            return
        if kind == "HardBreak":
            self.prose.separate("\n")
        elif kind == "SoftBreak":
            shown = self._source[start:end]
            while self._source[end : end + 1] in (" ", "\t"):  # The indent goes with the break.
                end += 1
            self.prose.add(shown, start, use, end)
        elif kind in ("Code", "InlineMath"):
            self.prose.add(
                _unmasked(value, written, self._source[start:end]), start, Use.CONTEXT, end
            )
        elif kind == "Text" and value != written:
            self._elements.add(value, start, end)
        elif kind == "Text":
            if self._source[start - 1 : start] == "\\" and not written[0].isalnum():
                self._elements.add(self._source[start], start - 1, start + 1)
                start, written = start + 1, written[1:]
            for part in _TEXT_PART.finditer(written):
                first, last = start + part.start(), start + part.end()
                if part[0][0] == PLACEHOLDER:
                    self.prose.add(self._source[first:last], first, Use.CONTEXT)
                elif part[0][0] != HIDDEN:
                    self._elements.add(part[0], first)


def _is_only_mentioned(text: str, start: int, end: int) -> bool:
    """As in "the <title> tag". Taken for markup, it would hide the rest of its paragraph."""
    tag = _HIDING_TAG.match(text, start)
    return tag is not None and f"</{tag[1]}" not in text[end : end + 5000]


def _unmasked(value: str, masked: str, written: str) -> str:
    """Inline code as the author wrote it."""
    at = masked.find(value)
    return written[at : at + len(value)] if at >= 0 else one_line(written.strip("`$"))


def _use(tag: str, details: Any, source: str, start: int) -> Use:
    if tag == "Heading":  # Its words are its anchor, to which any other file may link.
        return Use.EDIT if details["id"] else Use.READ
    if tag == "BlockQuote":
        return Use.EDIT if _CALLOUT.match(source, start) else Use.READ
    return _USES.get(tag, Use.EDIT)


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Each event's kind, content, start and end. The parser counts bytes, and we characters."""
    events = list(pyromark.events_with_range(text, options=_OPTIONS))
    data, offsets, byte, offset = text.encode(), {}, 0, 0
    for edge in sorted({span[side] for _, span in events for side in ("start", "end")}):
        offset += len(data[byte:edge].decode())
        offsets[edge], byte = offset, edge
    for event, span in events:
        yield *_unwrap(event), offsets[span["start"]], offsets[span["end"]]


def _unwrap(event: Any) -> tuple[str, Any]:
    """The parser gives "SoftBreak" for an event with no content, and {"Text": ...} otherwise."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _split(text: str, start: int, end: int, origin: Callable[[int], int]) -> list[_Line]:
    found = re.finditer(r"[^\n]*\n|[^\n]+", text[start:end])
    return [(line[0], origin(start + line.start())) for line in found]


def _join(lines: list[_Line]) -> tuple[str, Callable[[int], int]]:
    """The lines as one string, and a function from an offset in that to one in the file."""
    starts = [0, *accumulate(len(line) for line, _ in lines[:-1])]

    def origin(at: int) -> int:
        index = bisect_right(starts, at) - 1
        return lines[index][1] + at - starts[index]

    return "".join(line for line, _ in lines), origin
