"""The prose of a LaTeX file. An argument is prose only if its command is known to print it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from plainsay.errors import needs_extra
from plainsay.formats.documents.document import Document, text_document
from plainsay.formats.documents.prose import Prose, Use, blank, one_line
from plainsay.text.decoding import Encoding

with needs_extra("files"):
    from pylatexenc import latex2text, latexwalker, macrospec


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _names(
    "title subtitle part chapter section subsection subsubsection paragraph subparagraph caption "
    "frametitle framesubtitle abstract"
)
_NOTES = _names("footnote footnotetext endnote marginpar thanks")
# The use of each argument in braces. Any other command's arguments are not read.
_ARGUMENTS = {
    **dict.fromkeys(
        _names("emph textbf textit textsl textsc textsf textrm textup textmd textnormal underline")
        | _names("uline mbox alert hl centerline")
        | _HEADINGS
        | _NOTES,
        (Use.EDIT,),
    ),
    **dict.fromkeys(_names("enquote textquote blockquote say epigraph"), (Use.READ,)),
    **dict.fromkeys(_names("texttt code gls Gls glspl ac acp"), (Use.CONTEXT,)),
    **dict.fromkeys(_names("textcolor colorbox parbox"), (Use.SKIP, Use.EDIT)),
    "href": (Use.SKIP, Use.CONTEXT),
    "hyperref": (Use.CONTEXT,),
    "multicolumn": (Use.SKIP, Use.SKIP, Use.EDIT),
}
_DECLARATION = re.compile(
    r"item|par|noindent|centering|ragged\w+|em|bf|it|\w+(series|shape|family|skip|size)|small|"
    r"tiny|[Ll]arge|LARGE|[Hh]uge|maketitle|hline|\w+rule|newline|(clear|new)page|"
    r"tableofcontents|appendix|[hv]fill|q?quad|protect|relax"
)
_REFERENCE = re.compile(r"\w*ref|citet|textcite|citeauthor|url|path|verb|lstinline|SI|num|qty")
_DEFINITION = re.compile(r"[egx]?def|let|(re)?new(command|environment)|providecommand")
_INCLUDES = _names("input include subfile")
_NOT_PROSE = re.compile(
    r"(equation|align|alignat|flalign|gather|multline|eqnarray|math|displaymath|array|"
    r"\w*picture|tikzcd|algorithmic|thebibliography|filecontents)\*?"
)
_QUOTATIONS = _names("quote quotation verse displayquote quoting")
# What the parser must not look into, since % and braces mean nothing there.
_VERBATIM = re.compile(
    r"\\begin\{((?:[Vv]erbatim|lstlisting|minted|comment|alltt)\*?)\}(?s:.*?)(?:\\end\{\1\}|\Z)"
    r"|\\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z)"
    r"|(?P<inline>\\(?:verb\*?|lstinline)(?P<edge>[^\w\s{\[*]))(?P<code>.*?)(?:(?P=edge)|$)"
    r"|(?P<address>\\(?:url|href|path|lstinline)\{)(?P<target>[^{}\n]*)|\\.|%.*",
    re.M,
)
_SIGNS = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_TEXT_PART = re.compile(r"(?P<space>\s+)|---?|``?|''|[-~&'\]]|\\\Z|(?:[^-\s`~&'\]\\{}$%]| (?=\w))+")
_ARGUMENT = re.compile(r"\*?(?:[ \t]*+(?:\n[ \t]*+)?(?=\{)| ?)([{\[])")
_ENVIRONMENT = re.compile(r"\\(begin|end) *\{([\w* .-]+)\}")
_ACCENT = re.compile(r"\\(?:['`^\"~=.]|[cvuHrk](?=[ {])) ?(?:\{\\?\w\}|\\[ij]\b|\w)")
_SYMBOLS = _names(
    "textbackslash textasciitilde textasciicircum textendash textemdash dots ldots ss ae oe o O l "
    "aa pounds euro S copyright"
)
_DEFINED = re.compile(r"\\[\w@]+[#\d]*")
_THREE_WORDS = re.compile(r"\w\s+\w+\s+\w")
_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def read_latex(name: str, source: str, encoding: Encoding) -> Document:
    reader = _Reader(Prose(name), source)
    reader.read()
    return text_document(reader.prose, "tex", source, _escape, encoding)


def _escape(text: str, _at: int) -> str:
    text = re.sub(r"[\\~^&%$#_{}]", lambda c: _ESCAPES.get(c[0], "\\" + c[0]), one_line(text))
    return re.sub(r"[\[\]]", r"{\g<0>}", text)  # A bracket after a command would be its option.


def _mask(found: re.Match[str]) -> str:
    if found["address"]:
        return found["address"] + "x" * len(found["target"])
    if found["inline"]:
        return "\\verb{".ljust(len(found[0]) - 1, "x") + "}" if len(found[0]) > 6 else found[0]
    return blank(found[0]) if found[0].startswith(("\\begin", "\\iffalse")) else found[0]


@lru_cache(maxsize=4096)
def _symbol(command: str) -> str:
    """What an accent or a command such as \\ldots prints. Empty if that is not known."""
    return str(latex2text.LatexNodes2Text().latex_to_text(command)).strip("\n")


@dataclass
class _Group:
    """An open brace, option, formula or environment. `command` is the one that it belongs to."""

    closer: str
    use: Use
    start: int = 0
    command: str | None = None
    later: tuple[Use, ...] = ()  # The uses of the command's remaining arguments.
    is_note: bool = False


class _Reader:
    """Follows the tokens with a stack, so that an unmatched \\begin in a definition is harmless."""

    def __init__(self, prose: Prose, source: str) -> None:
        self.prose = prose
        self._source = source
        # The tokenizer knows only the line feed.
        self._text = _VERBATIM.sub(_mask, source.replace("\r\n", " \n").replace("\r", "\n"))
        self._walker = latexwalker.LatexWalker(self._text, macrospec.LatexContextDb())
        self._state = self._walker.make_parsing_state()
        has_preamble = re.search(r"^[^%\n]*\\begin *\{document\}", self._text, re.M)
        self._open = [_Group("", Use.SKIP if has_preamble else Use.EDIT)]
        self._counts = Counter[str]()
        self._command: tuple[str, tuple[Use, ...]] | None = None  # One that may take an argument.
        self._notes: list[Callable[[], None]] = []  # Added once their paragraph has ended.

    def read(self) -> None:
        at = 0
        while at < len(self._text):
            command, self._command = self._command, None
            if command and (opening := _ARGUMENT.match(self._text, at)):
                at = opening.end()
                self._open_argument(opening[1], at, *command)
            elif part := _TEXT_PART.match(self._text, at):
                self._add_text(part)
                at = part.end()
            else:
                at = self._read_token(at)
        self._open = self._open[:1]
        self._end_paragraph()

    def _read_token(self, at: int) -> int:
        token = self._walker.get_token(at, environments=False, parsing_state=self._state)
        end, written = at + token.len, self._text[at : at + token.len]
        if token.tok == "macro":
            return self._read_command(token.arg, at, end)
        if token.tok == "brace_open":
            self._push("}", Use.EDIT, end)
        elif token.tok == "brace_close":
            self._close("}", end)
        elif token.tok.startswith("mathmode"):
            if written == "$$" and self._open[-1].closer == "$":
                written, end = "$", at + 1
            if self._open[-1].closer == written:
                self._close(written, end)
            elif self._open[-1].use != Use.SKIP:
                self._push({"\\(": "\\)", "\\[": "\\]"}.get(written, written), Use.SKIP, at)
        elif token.tok == "comment" and token.post_space.count("\n") > 1:
            return int(end - len(token.post_space))
        return int(end)

    def _read_command(self, name: str, start: int, end: int) -> int:
        bare_end = start + 1 + len(name)
        if found := _ENVIRONMENT.match(self._text, start):
            self._read_environment(found[1] == "begin", found[2], found.end())
            return found.end()
        if found := _ACCENT.match(self._text, start):
            self._add(_symbol(found[0]), start, found.end())
            return found.end()
        if name in ("\\", "newline"):
            in_table = self._open[-1].closer.startswith(("tabular", "longtable"))
            self._do(self.prose.separate, "\n\n" if in_table else "\n")
        elif name in ("item", "par"):
            self._end_paragraph()
        elif name.isspace() or name in ",;:":
            self._do(self.prose.add_space, start, end, Use.READ)
        elif name in "&%$#_{}":
            self._add(name, start, end)
        elif _DEFINITION.fullmatch(name) and (found := _DEFINED.match(self._text, end)):
            bare_end = found.end()
        elif name.isalpha() and name not in _ARGUMENTS and not _DECLARATION.fullmatch(name):
            self._add_stand_in(name, start, bare_end)
        takes_option = name in ("item", "\\") and self._text[end : bare_end + 2].lstrip()[:1] == "["
        takes_none = name in _SYMBOLS or _DECLARATION.fullmatch(name)
        if takes_option or (name.isalpha() and not takes_none):
            self._command = (name, _ARGUMENTS.get(name, ()))
        return bare_end

    def _add_stand_in(self, name: str, start: int, end: int) -> None:
        """A command with no arguments prints a symbol or, most likely, a word like its name."""
        if name in _SYMBOLS:
            self._add(_symbol(f"\\{name} "), start, end, Use.READ)
        elif not _ARGUMENT.match(self._text, end) or self._text.startswith("{}", end):
            self._add(name, start, end, Use.CONTEXT)

    def _read_environment(self, begins: bool, name: str, end: int) -> None:
        if self._open[-1].use == Use.SKIP and self._open[-1].closer == "}":
            return
        if not _NOT_PROSE.fullmatch(name):
            self._end_paragraph()
        if not begins:
            self._close(name, end)
        elif name == "document":
            self._open.append(_Group(name, Use.EDIT))
            self._counts[name] += 1
        else:
            use = Use.SKIP if _NOT_PROSE.fullmatch(name) else Use(name in _QUOTATIONS)
            self._push(name, use, end)
            if self._text[end : end + 1] in ("{", "["):
                self._command = ("frametitle", (Use.EDIT,) * 2) if name == "frame" else ("", ())

    def _open_argument(self, opener: str, at: int, command: str, uses: tuple[Use, ...]) -> None:
        if opener == "[":
            group = self._push("]", Use.READ if command == "item" else Use.SKIP, at)
        else:
            group, uses = self._push("}", uses[0] if uses else Use.SKIP, at), uses[1:]
            group.is_note |= command in _NOTES
            if command == "title" and len(self._open) == 2:  # It may stand in the preamble.
                group.use = Use.EDIT
            if command in _HEADINGS | _NOTES:
                self._do(self.prose.separate)
        group.command, group.later = command, uses

    def _push(self, closer: str, use: Use, start: int) -> _Group:
        outer = self._open[-1]
        self._open.append(_Group(closer, max(use, outer.use), start, is_note=outer.is_note))
        self._counts[closer] += 1
        return self._open[-1]

    def _close(self, closer: str, end: int) -> None:
        """Close a group, and whatever was left open inside it."""
        if not self._counts[closer]:
            return
        while True:
            group = self._open.pop()
            self._counts[group.closer] -= 1
            if group.closer == closer:
                break
        command = group.command
        if self._open[-1].use != Use.SKIP and group.use == Use.SKIP:
            self._note_unread(group, end)
        if command in _HEADINGS and closer == "}":
            self._do(self.prose.separate)
        if command is not None and command not in ("item", "\\"):
            is_adjacent = self._text[end : end + 1] in ("{", "[")
            if group.later or (is_adjacent and command not in _ARGUMENTS):
                self._command = (command, group.later)

    def _note_unread(self, group: _Group, end: int) -> None:
        command, inside = group.command or "", self._source[group.start : end - 1]
        if group.closer in ("$", "\\)"):
            self._add(one_line(self._source[group.start : end]), group.start, end, Use.CONTEXT)
        elif group.closer != "}" or _DEFINITION.fullmatch(command):
            return
        elif command in _INCLUDES:
            self.prose.leave_out("included files", inside[:60])
        elif _REFERENCE.fullmatch(command) and command != "href":
            self._add(one_line(inside), group.start, end - 1, Use.CONTEXT)
        elif command and _THREE_WORDS.search(inside):
            self.prose.leave_out("the arguments of unknown commands", f"\\{command}")

    def _add_text(self, part: re.Match[str]) -> None:
        group, written = self._open[-1], part[0]
        if part["space"] and written.count("\n") > 1:
            if group.closer in ("$", "$$", "\\)", "\\]", "]"):  # It was never closed.
                self._counts[self._open.pop().closer] -= 1
                self.prose.leave_out("the rest of a paragraph after an unclosed $ or [")
            self._end_paragraph()
        elif part["space"] or written == "~":
            self._do(self.prose.add_space, *part.span(), group.use)
        elif written == "]" == group.closer:
            self._close("]", part.end())
        elif written == "&":
            self._do(self.prose.separate)
        else:
            self._add(_SIGNS.get(written, written), *part.span())

    def _add(self, text: str, start: int, end: int, use: Use = Use.EDIT) -> None:
        self._do(self.prose.add, text, start, max(use, self._open[-1].use), end)

    def _end_paragraph(self) -> None:
        self._do(self.prose.separate)
        if not self._open[-1].is_note and self._notes:
            for step in self._notes:
                step()
            self._notes.clear()
            self.prose.separate()

    def _do(self, step: Callable[..., None], *arguments: object) -> None:
        if self._open[-1].use == Use.SKIP:
            return
        if self._open[-1].is_note:
            self._notes.append(partial(step, *arguments))
        else:
            step(*arguments)
