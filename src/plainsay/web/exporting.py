"""From a review to a file: the rewritten document, or its marks for training or INCEpTION."""

import io
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import PurePath

from plainsay.formats.conll import format_conll
from plainsay.formats.sources import Source
from plainsay.formats.tables.editing import edit_table
from plainsay.results import Edit
from plainsay.study import Corpus, inception_archive
from plainsay.web.opening import text_of
from plainsay.web.placing import plan_changes, read_file
from plainsay.web.review import Review

_MOST_NAMED = 5
_NOT_MADE = "The file cannot take {:,} of the changes, which were not made: {}."


@dataclass(frozen=True)
class Export:
    """`warning` says what the file lacks."""

    name: str
    content: bytes
    warning: str = ""


@dataclass(frozen=True)
class Preview:
    """The edit that the `accepted` words make in their passage, and whether the file takes it."""

    start: int
    end: int
    replacement: str
    accepted: str
    possible: bool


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


def export_inception(review: Review) -> Export:
    notes: list[str] = []
    saved = Source(review.name, "json", review.model_dump_json().encode())
    content = inception_archive(Corpus([saved], say=notes.append).texts())
    return Export(f"{PurePath(review.name).stem}.inception.zip", content, " ".join(notes))


def export_document(review: Review) -> Export:
    """The user's file, with only the accepted replacements changed."""
    records = read_file(review.name, review.file, review.column)
    document = records[0].document if records else None
    edits: dict[int, list[Edit]] = defaultdict(list)
    skipped = []
    for change in plan_changes(review):
        if change.placed:
            edits[change.record].append(change.placed)
        else:
            words = review.passages[change.passage].text[change.mark.start : change.mark.end]
            place = (
                f"paragraph {change.passage + 1:,}" if document else records[change.record].place
            )
            skipped.append(f"“{words[:40]}” in {place}")
    notes = [_NOT_MADE.format(len(skipped), "; ".join(skipped[:_MOST_NAMED]))] if skipped else []
    if document:
        kind, content = document.rewritten_kind, document.rewrite(edits[0])
    else:
        source = replace(Source.upload(review.name, review.file), say=notes.append)
        edited = ((text_of(record), edits[number]) for number, record in enumerate(records))
        edit_table(source, review.column, edited, file := io.BytesIO())
        kind, content = "xlsm" if ".xlsm" in review.name.lower() else source.kind, file.getvalue()
    return Export(f"{PurePath(review.name).stem}.plain.{kind}", content, " ".join(notes))


def preview_edits(review: Review) -> list[list[Preview]]:
    """For each passage, what `export_document` would do with its accepted marks."""
    previews: list[list[Preview]] = [[] for _ in review.passages]
    for change in plan_changes(review):
        accepted, possible = change.mark.replacement or "", change.placed is not None
        previews[change.passage].append(
            Preview(**asdict(change.edit), accepted=accepted, possible=possible)
        )
    return previews


EXPORTS = {
    "document": export_document,
    "annotations": export_annotations,
    "inception": export_inception,
}
