"""Comments such as `<!-- plainsay: off -->`, which switch plainsay off for a line or a block."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from plainsay.formats.documents.document import Document
from plainsay.results import Edit, Explanation, Metaphor

_ORDER = r"[ \t]*plainsay:?[ \t]+(off|on|ignore-next-line|ignore)(?!-?\w)"
_OPENERS = {
    "md": r"<!--\s*",
    "mdx": r"(?:<!--|\{/\*)\s*",
    "html": r"<!--\s*",
    "rst": r"^[ \t]*\.\. ",
    "tex": r"(?<!\\)%+",
    "vtt": r"^NOTE\s",
    "txt": r"(?:#|<!--)",
}
_NEXT_LINE = re.compile(r"[^\r\n]*+\s*+[^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


class Switches:
    """The parts of a `document` that its comments switch off."""

    def __init__(self, document: Document) -> None:
        self._map = document.source_map
        self._off: list[tuple[int, int]] = []
        for start, end in sorted(_switched_off(document)):
            if self._off and start <= self._off[-1][1]:
                first, last = self._off.pop()
                start, end = first, max(end, last)
            self._off.append((start, end))

    def is_off(self, span: Metaphor | Edit) -> bool:
        if not self._off:
            return False
        start, end = self._map.source_span(span.start, span.end)
        after = bisect_left(self._off, (end, 0))
        return bool(after) and self._off[after - 1][1] >= start

    def obey(self, explanation: Explanation) -> Explanation:
        """Without the edits of any metaphor that is switched off. `rewritten` is left as it was."""
        dropped = set(filter(self.is_off, explanation.edits))
        for metaphor in filter(self.is_off, explanation.metaphors):
            dropped.update(edits_of(explanation, metaphor))
        return replace(explanation, edits=tuple(e for e in explanation.edits if e not in dropped))


def edits_of(explanation: Explanation, metaphor: Metaphor) -> tuple[Edit, ...]:
    """The edits that replace a metaphor."""
    edits = explanation.edits
    first = bisect_left(edits, metaphor.start + 1, key=attrgetter("end"))
    return edits[first : bisect_left(edits, metaphor.end, key=attrgetter("start"))]


def _switched_off(document: Document) -> Iterator[tuple[int, int]]:
    """As offsets in the file."""
    source, opened = document.source_map.source, None
    for found in _comments(source, document.rewritten_kind):
        order = found[1].lower()
        if order == "off":
            opened = found.start() if opened is None else opened
        elif order == "on":
            if opened is not None:
                yield opened, found.start()
            opened = None
        else:
            line_start = found.start() - document.source_map.source_position(found.start())[1] + 1
            reach = (_REST_OF_LINE if order == "ignore" else _NEXT_LINE).match(source, found.end())
            assert reach
            yield line_start, reach.end()
    if opened is not None:
        yield opened, len(source)


def _comments(source: str, kind: str) -> list[re.Match[str]]:
    if kind not in _OPENERS:
        return []
    pattern = re.compile(_OPENERS[kind] + _ORDER, re.MULTILINE | re.IGNORECASE)
    if kind in ("md", "mdx") and pattern.search(source):
        source = _without_code(source)
    return list(pattern.finditer(source))


def _without_code(markdown: str) -> str:
    """A comment that is shown as an example switches nothing."""
    import pyromark

    data, parts, at = markdown.encode(), [], 0
    for event, span in pyromark.events_with_range(markdown):
        match event:
            case {"Code": _} | {"Start": {"CodeBlock": {"Fenced": _}}}:
                code = data[span["start"] : span["end"]].decode()
                parts += [data[at : span["start"]].decode(), "x" * len(code)]
                at = span["end"]
    return "".join(parts) + data[at:].decode()
