"""From a review to a file: the rewritten document, or token labels to train on."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePath

from plainsay.errors import InputError
from plainsay.formats.conll import format_conll
from plainsay.formats.documents.relocating import relocate
from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import SAMPLE_ROWS
from plainsay.formats.tables.editing import edit_table
from plainsay.results import Edit
from plainsay.text.edits import edit_for
from plainsay.web.opening import MOST_CHARACTERS, read_upload, text_of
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
    """The user's file, with only the accepted replacements changed."""
    notes: list[str] = []
    records = list(read_upload(review.name, review.file, review.column, lambda note: None))
    texts = [text_of(record) for record in records]
    document = records[0].document if records else None
    shift = 0 if document else _shift(review, texts)
    edits: dict[int, list[Edit]] = defaultdict(list)
    has_moved = False
    for passage in review.passages:
        made = list(accepted_edits(passage))
        has_moved |= bool(made or document) and not _is_in(passage, texts, shift)
        edits[passage.record + shift] += made
    lost: list[str] = []
    if has_moved and document:
        edits[0], lost = _carry_over(review, edits[0], document.text)
    if has_moved and (not document or (lost and not edits[0])):
        raise InputError(
            f"The review's text is not what plainsay now reads in {review.name}. Export it "
            "with the version of plainsay that made it."
        )
    stem = f"{PurePath(review.name).stem}.plain"
    if document is None:
        source = replace(Source.upload(review.name, review.file), say=notes.append)
        edited = ((text, edits[number]) for number, text in enumerate(texts))
        edit_table(source, review.column, edited, file := io.BytesIO())
        kind = "xlsm" if ".xlsm" in review.name.lower() else source.kind
        return Export(f"{stem}.{kind}", file.getvalue(), " ".join(notes))
    skipped = [document.text[e.start : e.end][:40] for e in edits[0] if not document.can_apply(e)]
    skipped += lost
    warning = (
        f"{len(skipped):,} of the changes would break formatting, code or a link, and were not "
        f"made: {'; '.join(skipped[:_NAMED_IN_A_WARNING])}."
    )
    name = f"{stem}.{document.rewritten_kind}"
    return Export(name, document.rewrite(edits[0]), warning if skipped else "")


def _carry_over(review: Review, edits: list[Edit], text: str) -> tuple[list[Edit], list[str]]:
    """An older plainsay read documents otherwise. Gives the edits, and the words of those lost."""
    parts, length = [], 0
    for passage in review.passages:
        if passage.text:
            parts += [" " * min(passage.start - length, MOST_CHARACTERS), passage.text]
            length = passage.start + len(passage.text)
        if length > MOST_CHARACTERS:
            break
    old = "".join(parts)
    moved = list(zip(edits, relocate(edits, old, text), strict=True))
    return [new for _, new in moved if new], [old[e.start : e.end] for e, new in moved if not new]


def _shift(review: Review, texts: list[str]) -> int:
    """An older plainsay may have started a table some rows away, as with a survey's headers."""
    written = list(islice((passage for passage in review.passages if passage.text), 1000))
    shifts = sorted(range(-SAMPLE_ROWS, SAMPLE_ROWS), key=abs)
    return max(shifts, key=lambda shift: sum(_is_in(each, texts, shift) for each in written))


def _is_in(passage: Passage, texts: list[str], shift: int) -> bool:
    number = passage.record + shift
    return 0 <= number < len(texts) and texts[number].startswith(passage.text, passage.start)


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
