"""The text that a browser would show for HTML, whether a whole page or part of Markdown."""

import html
import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import chain, pairwise

from turbohtml import TokenType, tokenize

from plainsay.formats.documents.document import Document, text_document
from plainsay.formats.documents.prose import Prose, Use, one_line
from plainsay.formats.documents.source_map import line_starts
from plainsay.text.decoding import Encoding


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_NAMED_UNREAD = _tags("nav pre noscript textarea select")
_USES = {
    **dict.fromkeys(_tags("blockquote q cite"), Use.READ),
    **dict.fromkeys(_tags("code kbd samp tt var"), Use.CONTEXT),
    **dict.fromkeys(
        _tags("title script style template svg math iframe noembed noframes xmp datalist rt rp")
        | _NAMED_UNREAD,
        Use.SKIP,
    ),
}
_ENDS_PARAGRAPH = _tags(
    "address article aside blockquote center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre section "
    "summary table td th tr ul"
)
_BLOCKS = _ENDS_PARAGRAPH | _tags("button caption legend option")
_VOID = _tags("area base br col embed hr img input link meta param source track wbr")
# The elements whose end tags may be left off, and the start tags that end them.
_ENDED_BY = {
    "p": _ENDS_PARAGRAPH,
    "li": _tags("li"),
    "option": _tags("option optgroup"),
    "tr": _tags("tr tbody tfoot"),
    **dict.fromkeys(("dd", "dt"), _tags("dd dt")),
    **dict.fromkeys(("rt", "rp"), _tags("rt rp")),
    **dict.fromkeys(("td", "th", "caption"), _tags("td th tr tbody tfoot")),
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
# Template tags, such as {{ name }}, are code too.
_TEXT_PART = re.compile(
    r"(?P<space>[ \t\r\n\f]+)|(?P<entity>&#?\w{1,32};?)|(?P<code>\{[{%#][^{}]*[}%#]\}|<%[^<>]*%>)"
    r"|[^ \t\r\n\f&{<]+(?: [^ \t\r\n\f&{<]+)*|."
)


def read_webpage(name: str, source: str, encoding: Encoding) -> Document:
    prose = Prose(name)
    Elements(prose).feed(source, int)

    def escape(text: str, _at: int) -> str:
        return escape_html(text).encode(encoding.codec, "xmlcharrefreplace").decode(encoding.codec)

    return text_document(prose, "html", source, escape, encoding)


def escape_html(text: str) -> str:
    return html.escape(one_line(text), quote=False)


class Elements:
    """Follows which elements are open, and adds their text to `prose`."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._open = [("", Use.EDIT, False)]  # Each tag, its use, and whether it keeps lines.
        self._counts = Counter[str]()

    @property
    def use(self) -> Use:
        return self._open[-1][1]

    def is_in(self, tag: str) -> bool:
        return self._counts[tag] > 0

    def feed(self, markup: str, origin: Callable[[int], int]) -> None:
        """Read `markup`. `origin` gives the offset in the file of an offset in it."""
        lines = line_starts(markup)
        placed = ((token, lines[token.line - 1] + token.col) for token in tokenize(markup))
        for (token, start), (_, end) in pairwise(chain(placed, [(None, len(markup))])):
            if token is None:
                break
            if token.type == TokenType.TEXT:
                self._add_text(markup, start, end, origin)
            elif token.type == TokenType.END_TAG:
                self.close(token.tag or "")
            elif token.type == TokenType.START_TAG:
                self._start(token.tag or "", dict(token.attrs or ()))
                if token.self_closing or token.tag in _VOID:
                    self.close(token.tag or "")

    def open(self, tag: str, use: Use = Use.EDIT, keeps_lines: bool = False) -> None:
        if tag in _BLOCKS:
            self._prose.separate()
        self._open.append((tag, max(use, self.use), keeps_lines or self._open[-1][2]))
        self._counts[tag] += 1

    def close(self, tag: str) -> None:
        """Close `tag`, and whatever was left open inside it."""
        if tag in _BLOCKS:
            self._prose.separate()
        while self._counts[tag]:
            closed = self._open.pop()[0]
            self._counts[closed] -= 1
            if closed == tag:
                break

    def add(self, text: str, origin: int, end: int | None = None) -> None:
        if self.is_in("sup") and end is None:
            self._prose.add_raised(text, origin, self.use)
        else:
            self._prose.add(text, origin, self.use, end)

    def _start(self, tag: str, attributes: Mapping[str, str | None]) -> None:
        while tag in _ENDED_BY.get(self._open[-1][0], ()):
            self.close(self._open[-1][0])
        style = attributes.get("style") or ""
        use = _USES.get(tag, Use.EDIT)
        if self.use != Use.SKIP and tag in _NAMED_UNREAD:
            self._prose.leave_out("elements", f"<{tag}>")
        elif "hidden" in attributes or _HIDING_STYLE.search(style):
            if max(use, self.use) != Use.SKIP and tag not in _VOID:
                self._prose.leave_out("hidden text")
            use = Use.SKIP
        elif tag == "a" and "href" in attributes:
            use = Use.READ  # Its words often name what it points to.
        elif tag == "br" and self.use != Use.SKIP:
            self._prose.break_line()
        self.open(tag, use, bool(_KEEPS_LINES.search(style)))

    def _add_text(self, markup: str, start: int, end: int, origin: Callable[[int], int]) -> None:
        if self.use == Use.SKIP:
            return
        for part in _TEXT_PART.finditer(markup, start, end):
            first, last = origin(part.start()), origin(part.end() - 1) + 1
            if part["space"] and self._open[-1][2] and "\n" in part[0]:
                self._prose.separate("\n" * min(2, part[0].count("\n")))
            elif part["space"]:
                self._prose.add_space(first, last, self.use)
            elif part["entity"]:
                self.add(html.unescape(part[0]), first, last)
            elif part["code"]:
                self._prose.add(one_line(part[0]), first, Use.CONTEXT, last)
            else:
                self.add(part[0], first)
