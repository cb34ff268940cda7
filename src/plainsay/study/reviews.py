"""Reviews that were saved in the workbench, as marked texts and as corrections."""

import json
import re
from base64 import urlsafe_b64decode
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from plainsay.errors import InputError
from plainsay.formats.reading import Record, read_records
from plainsay.formats.sources import TABLE_KINDS, Source, open_text, read_text
from plainsay.formats.tables.columns import SAMPLE_ROWS
from plainsay.schema import Row
from plainsay.study.marked import Marked
from plainsay.text.checks import MOST_CHARACTERS

_FORMAT = re.compile(r'"format"\s*:\s*"plainsay-review"')
_VERSIONS = (1, 2)
# The workbench's largest request. A tool that sorts the keys puts the format after the whole file.
_SNIFFED_CHARACTERS = 64_000_000
_KEPT = ("lemma", "kind", "meaning", "source_domain", "target_domain", "note")


@dataclass(frozen=True)
class Reviewed:
    """One row or document of a review.

    Args:
        marked: Its marks that stand. Passages that were never read are blanked out.
        whole: All its text without spaces, by which it is known in another file.
        changes: All its marks, dismissed ones included.
    """

    marked: Marked
    whole: str
    changes: list[Row]

    def correct(self, marked: Marked) -> Marked:
        """The same text as marked elsewhere, perhaps more fully, with these changes made."""
        marks = marked.marks
        for change in self.changes:
            start, end = change["start"], change["end"]
            if marked.text[start:end] != change["text"]:
                raise InputError(
                    f"{self.marked.source} reviews {marked.place}, but its text is spaced "
                    "differently. Study the review by itself."
                )
            under = [each for each in marks if each["start"] < end and start < each["end"]]
            same = next((m for m in under if (m["start"], m["end"]) == (start, end)), {})
            if same or _is_the_reviewers(change):
                marks = [each for each in marks if each not in under]
                marks += [same | _standing(change)] * (change["status"] != "dismissed")
        return replace(marked, marks=sorted(marks, key=lambda mark: mark["start"]))


@dataclass(frozen=True)
class SavedReview:
    """`unread` counts the passages that the models never read, which are left out."""

    annotator: str
    texts: list[Reviewed]
    models: dict[str, str]
    sensitivity: float | None
    unread: int


def is_review(source: Source) -> bool:
    """A pipe can be read only once, so it is not looked into."""
    if source.kind != "json" or not isinstance(source.content, Path | bytes):
        return False
    with open_text(source) as file:
        return bool(_FORMAT.search(file.read(_SNIFFED_CHARACTERS)))


def read_review(source: Source) -> SavedReview:
    try:
        return _parse(source.name, json.loads(read_text(source)))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{source.name} is a damaged review. Open it in the workbench to see where."
        ) from error


def _parse(name: str, review: dict[str, Any]) -> SavedReview:
    if review["version"] not in _VERSIONS:
        raise InputError(
            f"{name} is a review of format version {review['version']!r:.20}. Update plainsay."
        )
    by_record: dict[int, list[Row]] = defaultdict(list)
    models: dict[str, str] = {}
    unread = 0
    for passage in review["passages"]:
        if passage["text"]:
            by_record[passage["record"]].append(passage)
            models |= passage.get("models", {})
            unread += not _was_read(passage)
    if sum(max(p["start"] for p in each) for each in by_record.values()) > MOST_CHARACTERS:
        raise ValueError("no review is so long")
    upload = replace(Source.upload(review["name"], b""), say=lambda note: None)
    rows: list[Record] = []
    if upload.kind in TABLE_KINDS:
        upload = replace(upload, content=urlsafe_b64decode(review["file"] + "=="))
        rows = list(read_records(upload, review.get("column")))
    annotator = review.get("annotator", "").strip()
    texts = []
    for number, passages in by_record.items():
        text = _joined(passages)
        marked = Marked(name, review["name"], {}, text, [], len(text.split()), is_document=not rows)
        if rows:
            row = _row_of(name, rows, number, passages[0])
            own = {key: value for key, value in row.fields.items() if key != row.column}
            marked = replace(marked, place=row.place, fields=own)
        if annotator:
            marked.fields.setdefault("annotator", annotator)
        marks = list(_marks(passages))
        marked.marks.extend(_standing(mark) for mark in marks if mark["status"] != "dismissed")
        whole = without_spaces("".join(passage["text"] for passage in passages))
        texts.append(Reviewed(marked, whole, marks))
    return SavedReview(
        annotator, texts, models, review.get("settings", {}).get("sensitivity"), unread
    )


def without_spaces(text: str) -> str:
    return "".join(text.split())


def _was_read(passage: Row) -> bool:
    return bool(passage.get("read")) and not passage.get("error")


def _joined(passages: list[Row]) -> str:
    """Each passage at its own offset, with line ends in the gaps."""
    parts, end = [], 0
    for passage in filter(_was_read, passages):
        if passage["start"] < end:  # An edit by hand made the last one longer.
            passage["start"] = end + 1
        parts += ["\n" * (passage["start"] - end), passage["text"]]
        end = passage["start"] + len(passage["text"])
    return "".join(parts)


def _row_of(name: str, rows: list[Record], number: int, passage: Row) -> Record:
    """An older plainsay may have started the table some rows away."""
    for shift in sorted(range(-SAMPLE_ROWS, SAMPLE_ROWS), key=abs):
        if 0 <= number + shift < len(rows):
            row = rows[number + shift]
            if str(row.fields.get(row.column)).startswith(passage["text"], passage["start"]):
                return row
    raise InputError(f"{name}: the review's text is not what plainsay now reads in its table.")


def _marks(passages: list[Row]) -> Iterator[Row]:
    for passage in filter(_was_read, passages):
        for mark in passage.get("marks", ()):
            start, end, shift = mark["start"], mark["end"], passage["start"]
            words = passage["text"][start:end]
            place = {"start": shift + start, "end": shift + end, "text": words}
            yield {"status": "open", **mark, **place}


def _is_the_reviewers(mark: Row) -> bool:
    """A mark that a model made, and nobody touched, is no reason to add one elsewhere."""
    is_coded = mark.get("coded") or mark.get("note")
    return bool(is_coded or mark["status"] == "dismissed" or mark.get("origin") == "user")


def _standing(mark: Row) -> Row:
    return {name: mark[name] for name in ("start", "end", "text")} | {
        name: mark[name] for name in _KEPT if mark.get(name) or name in mark.get("coded", ())
    }
