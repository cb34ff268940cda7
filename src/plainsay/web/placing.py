"""Where a review's accepted changes go in its file, and which of them the file cannot take."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from plainsay.errors import InputError
from plainsay.formats.documents.document import Document
from plainsay.formats.documents.relocating import relocate
from plainsay.formats.reading import Record
from plainsay.formats.sources import Source, open_text
from plainsay.formats.tables.columns import SAMPLE_ROWS
from plainsay.results import Edit
from plainsay.web.accepting import accepted_edits
from plainsay.web.opening import MOST_CHARACTERS, read_upload, text_of
from plainsay.web.review import Mark, Passage, Review


@dataclass(frozen=True)
class Change:
    """An accepted `mark`, and its `edit` of the passage with the index `passage`.

    `placed` is that edit in the text of the file's `record`, or None if it cannot be made there.
    """

    passage: int
    mark: Mark
    edit: Edit
    record: int
    placed: Edit | None


@lru_cache(maxsize=1)  # The page asks for a plan after each decision.
def read_file(name: str, data: bytes, column: str | None) -> list[Record]:
    return list(read_upload(name, data, column, lambda note: None))


def plan_changes(review: Review) -> list[Change]:
    records = read_file(review.name, review.file, review.column)
    texts = [text_of(record) for record in records]
    document = records[0].document if records else None
    shift = 0 if document else _shift(review, texts)
    accepted = [
        (index, passage, mark, edit)
        for index, passage in enumerate(review.passages)
        for mark, edit in accepted_edits(passage)
    ]
    edits = [
        replace(edit, start=passage.start + edit.start, end=passage.start + edit.end)
        for _, passage, _, edit in accepted
    ]
    if document:
        placed = _in_document(review, edits, document)
    elif all(_is_in(passage, texts, shift) for _, passage, _, _ in accepted):
        placed = _in_table(review, edits)
    else:
        raise _read_otherwise(review)
    return [
        Change(index, mark, edit, passage.record + shift, in_file)
        for (index, passage, mark, edit), in_file in zip(accepted, placed, strict=True)
    ]


def _in_document(review: Review, edits: list[Edit], document: Document) -> list[Edit | None]:
    """An older plainsay may have read the document otherwise, so its edits are carried over."""
    moved: list[Edit | None] = [*edits]
    if edits and not all(_is_in(passage, [document.text], 0) for passage in review.passages):
        moved = list(relocate(edits, _text_as_read(review), document.text))
        if not any(moved):
            raise _read_otherwise(review)
    return [edit if edit and document.can_apply(edit) else None for edit in moved]


def _in_table(review: Review, edits: list[Edit]) -> list[Edit | None]:
    source = Source.upload(review.name, review.file)
    if source.kind not in ("csv", "tsv"):
        return [*edits]
    with open_text(source) as file:
        encoding = file.encoding

    def fits(words: str) -> bool:
        return words.encode(encoding, "replace").decode(encoding) == words

    return [edit if fits(edit.replacement) else None for edit in edits]


def _read_otherwise(review: Review) -> InputError:
    return InputError(
        f"The review's text is not what plainsay now reads in {review.name}. Export it with the "
        "version of plainsay that made it."
    )


def _text_as_read(review: Review) -> str:
    parts, length = [], 0
    for passage in review.passages:
        if passage.text:
            parts += [" " * min(passage.start - length, MOST_CHARACTERS), passage.text]
            length = passage.start + len(passage.text)
        if length > MOST_CHARACTERS:
            break
    return "".join(parts)


def _shift(review: Review, texts: list[str]) -> int:
    """An older plainsay may have started a table some rows away, as with a survey's headers."""
    written = list(islice((passage for passage in review.passages if passage.text), 1000))
    shifts = sorted(range(-SAMPLE_ROWS, SAMPLE_ROWS), key=abs)
    return max(shifts, key=lambda shift: sum(_is_in(each, texts, shift) for each in written))


def _is_in(passage: Passage, texts: list[str], shift: int) -> bool:
    number = passage.record + shift
    return 0 <= number < len(texts) and texts[number].startswith(passage.text, passage.start)
