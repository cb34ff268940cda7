"""A text with its metaphors: what every part of a study reads."""

import datetime
import unicodedata
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from plainsay.formats.documents.document import Document
from plainsay.results import Metaphor
from plainsay.schema import Row
from plainsay.text.names import column_key, find_column, is_blank

# Every text has these, whatever columns it came with.
BUILT_IN_COLUMNS = ("document", "source", "folder")
_ID_COLUMNS = ("id", "doc id", "document id", "speech id", "text id", "document")


@dataclass(frozen=True, slots=True)
class Marked:
    """A row, a document, or a part of a long one.

    Args:
        source: The file that it was read from.
        place: Where it lies, such as "speeches.csv, line 3".
        fields: The user's own columns, without the text.
        text: The text.
        marks: Its metaphors in order, as `find` writes them in JSON.
        words: How many of its words are studied.
        offset: Where a part starts in its document.
        is_document: It is a file of its own, and not a table's row.
        document: That file as it was parsed, if it was.
    """

    source: str
    place: str
    fields: Row
    text: str
    marks: list[Row]
    words: int
    offset: int = 0
    is_document: bool = False
    document: Document | None = None

    @property
    def name(self) -> str:
        """Its id if it has one. Texts of one file that share a name are one document."""
        column = find_column(self.fields, _ID_COLUMNS)
        return (column and label_of(self.fields[column])) or self.place

    def is_prose(self, metaphor: Metaphor) -> bool:
        """Whether it lies outside a document's code and links."""
        return self.document is None or self.document.is_prose(metaphor)

    def has(self, column: str) -> bool:
        return bool(self._find(column) or find_column(BUILT_IN_COLUMNS, column))

    def _find(self, column: str) -> str | None:
        return find_column(self.fields, (column, column.removeprefix("input_")))

    def value(self, column: str) -> Any:
        """One of the user's columns, or else one of the `BUILT_IN_COLUMNS`, or else None."""
        if (found := self._find(column)) is not None:
            return self.fields[found]
        match column_key(column):
            case "document":
                return self.name
            case "source":
                return self.source
            case "folder":
                return PurePath(str(self.value("source"))).parent.name
        return None


def label_of(value: Any) -> str:
    """A cell as text, the same from CSV, Excel and JSON. Empty if it is blank."""
    if is_blank(value) or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return unicodedata.normalize("NFC", " ".join(str(value).split())).removesuffix(" 00:00:00")


def lemma_in(mark: Row) -> str:
    """A mark that a reviewer made, or an older plainsay, has only its words."""
    lemma: str = mark.get("lemma") or " ".join(mark["text"].lower().split())
    return lemma


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
