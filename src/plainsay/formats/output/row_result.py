"""What a command made of one record, in the form that every writer takes."""

import datetime
import re
from dataclasses import dataclass, field
from typing import Any

from plainsay.formats.tables.json_values import dump_json, load_json
from plainsay.results import Edit, Metaphor
from plainsay.rows import merge
from plainsay.schema import Row, load

_TIME_TYPES: dict[str, Any] = {
    "datetime": datetime.datetime.fromisoformat,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
}


@dataclass(frozen=True, slots=True)
class RowResult:
    """`fields` are the user's own and `added` are the command's. `source` names the file."""

    source: str
    place: str
    fields: Row
    column: str
    added: Row
    is_document: bool = False
    edits: list[Edit] = field(default_factory=list)

    @property
    def row(self) -> Row:
        return merge(self.fields, self.added)

    @property
    def text(self) -> str:
        text = self.fields.get(self.column)
        return text if isinstance(text, str) else ""

    @property
    def error(self) -> str | None:
        return self.added.get("error")

    @property
    def problem(self) -> str | None:
        """The error, starting with the place where it lies."""
        error = self.error
        return f"{self.place}: {error}" if error and not error.startswith(self.place) else error

    @property
    def metaphors(self) -> list[Metaphor]:
        return [load(Metaphor, each) for each in self.added.get("metaphors", ())]

    def to_line(self) -> str:
        """One line of JSON that `from_line` restores, a spreadsheet's dates included."""
        kinds = {name: type(value).__name__ for name, value in self.fields.items()}
        times: Row = {name: kind for name, kind in kinds.items() if kind in _TIME_TYPES}
        times |= {n: self.fields[n].total_seconds() for n in kinds if kinds[n] == "timedelta"}
        edits = [(edit.start, edit.end, edit.replacement) for edit in self.edits]
        head = [self.source, self.place, self.fields, self.column, self.added, self.is_document]
        return dump_json([*head, edits, times])

    @classmethod
    def from_line(cls, line: str) -> "RowResult":
        source, place, fields, column, added, is_document, edits, times = load_json(
            line, most_depth=None
        )
        for name, kind in times.items():
            restore = _TIME_TYPES.get(kind)
            fields[name] = restore(fields[name]) if restore else datetime.timedelta(seconds=kind)
        return cls(source, place, fields, column, added, is_document, [Edit(*e) for e in edits])


def context(text: str, start: int, end: int, reach: int = 70) -> tuple[str, str]:
    """The whole words just before and just after a span, on one line."""
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    before, after = (re.sub(r"\s+", " ", side) for side in (before, after))
    if start > reach:
        before = "…" + before.partition(" ")[2]
    if end + reach < len(text):
        after = after.rpartition(" ")[0] + "…"
    return before, after
