"""From a review to a file: the rewritten document, or token labels to train on."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from plainsay.errors import InputError
from plainsay.formats.conll import format_conll
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.output.writing import write_json, write_jsonl, write_spreadsheet
from plainsay.formats.reading import Record
from plainsay.formats.sources import kind_of
from plainsay.results import Edit, Explanation
from plainsay.schema import Schema
from plainsay.text.edits import apply_edits, edit_for
from plainsay.web.opening import read_upload, text_of
from plainsay.web.review import Passage, Review

_NAMED_IN_A_WARNING = 5


@dataclass(frozen=True)
class Export:
    """`warning` says what the file lacks."""

    name: str
    content: bytes
    warning: str = ""


def export_annotations(review: Review) -> Export:
    """Passages that the models have not read are left out, as they would pass for literal."""
    read = [passage for passage in review.passages if passage.read and not passage.error]
    content = "".join(
        format_conll(
            passage.text, [(m.start, m.end) for m in passage.marks if m.status != "dismissed"]
        )
        for passage in read
    )
    left_out = len(review.passages) - len(read)
    warning = f"Passages left out because they were not read: {left_out:,}." if left_out else ""
    return Export(f"{PurePath(review.name).stem}.conll", content.encode(), warning)


def export_document(review: Review) -> Export:
    """The document with the accepted replacements. A table gains a `rewritten` column."""
    records = list(read_upload(review.name, review.file, review.column))
    edits: dict[int, list[Edit]] = defaultdict(list)
    for passage in review.passages:
        text = text_of(records[passage.record]) if passage.record < len(records) else ""
        if not text.startswith(passage.text, passage.start):
            raise InputError(
                f"The review's text is not what plainsay now reads in {review.name}. Export it "
                "with the version of plainsay that made it."
            )
        edits[passage.record] += accepted_edits(passage)
    stem = f"{PurePath(review.name).stem}.plain"
    document = records[0].document if records else None
    if document is None:
        kind = kind_of(review.name)
        return Export(f"{stem}.{kind}", _write_table(kind, records, edits))
    skipped = [document.text[e.start : e.end][:40] for e in edits[0] if not document.can_apply(e)]
    warning = (
        f"{len(skipped):,} of the changes would break formatting, code or a link, and were not "
        f"made: {'; '.join(skipped[:_NAMED_IN_A_WARNING])}."
    )
    name = f"{stem}.{document.rewritten_kind}"
    return Export(name, document.rewrite(edits[0]), warning if skipped else "")


def accepted_edits(passage: Passage) -> Iterator[Edit]:
    """In the offsets of the passage's record."""
    position = 0
    for mark in passage.marks:
        if mark.replacement:
            words = one_line(mark.replacement)
            edit = edit_for(passage.text, mark.start, mark.end, words)
            if edit.start < position:  # The user has replaced the article as well.
                edit = Edit(mark.start, mark.end, words)
            position = edit.end
            yield Edit(passage.start + edit.start, passage.start + edit.end, edit.replacement)


def one_line(words: str) -> str:
    """Pasted words can bring control characters, which Word's XML cannot hold."""
    return re.sub(r"[\s\x00-\x1f\ud800-\udfff\ufffe\uffff]+", " ", words).strip()


def _write_table(kind: str, records: list[Record], edits: dict[int, list[Edit]]) -> bytes:
    schema = Schema("rewrite")

    def result(record: Record, made: list[Edit]) -> RowResult:
        text = text_of(record)
        answer = Explanation(text, (), apply_edits(text, made), tuple(made))
        added = schema.dump(InputError(record.error) if record.error else answer)
        return RowResult(record.place, record.place, record.fields, record.column, added)

    results = (result(record, edits[number]) for number, record in enumerate(records))
    file = io.BytesIO()
    if kind == "jsonl":
        write_jsonl(file, results)
    elif kind == "json":
        write_json(file, results, single=False)
    else:
        write_spreadsheet(file, kind, schema, results, mark=True)
    return file.getvalue()
