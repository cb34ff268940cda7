"""From an uploaded file to a review: a new one, or one that was saved."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pydantic import ValidationError

from plainsay.errors import InputError
from plainsay.formats.documents.document import Document
from plainsay.formats.reading import Record, read_document, read_records
from plainsay.formats.sources import TABLE_KINDS, Say, Source, open_text
from plainsay.results import Metaphor
from plainsay.text.sentences import split_sentences
from plainsay.web.columns import ColumnNeededError, text_columns
from plainsay.web.review import (
    FORMAT,
    READABLE_VERSIONS,
    VERSION,
    Passage,
    Review,
    describe_invalid,
)

MOST_CHARACTERS = 2_000_000
MOST_PASSAGES = 50_000
_PASSAGE_CHARACTERS = 2000
_LINE_BREAK = re.compile(r"\r\n|[\r\n\u2029]")
_USE_THE_COMMAND = "Open a part of it, or use `plainsay explain --input`."


def most_file_bytes(most_bytes: int) -> int:
    """A review must fit one request, with the file in base64, its text and its meanings."""
    return most_bytes // 4


def open_review(
    name: str, data: bytes, column: str | None, most_bytes: int, ask: bool = False
) -> Review:
    """A saved review as it is, or a new one of any other file.

    Args:
        name: The file's name, whose extension says its format.
        data: Its content.
        column: For a table, the column that holds the text.
        most_bytes: The size of the largest request.
        ask: Never guess between a table's columns of words.
    """
    source = replace(Source.upload(name, data), say=lambda note: None)
    if saved := _read_saved(source, most_bytes):
        return saved
    if len(data) > (limit := most_file_bytes(most_bytes)):
        raise InputError(f"{name} is over {limit / 1e6:g} MB. {_USE_THE_COMMAND}")
    if ask and source.kind in TABLE_KINDS and len(columns := text_columns(source)) > 1:
        raise ColumnNeededError(f"Choose the column of {name} that holds the text.", columns)
    passages: list[Passage] = []
    notes: list[str] = []
    characters = 0
    for number, record in enumerate(read_upload(name, data, column, notes.append)):
        characters += len(text_of(record))
        if characters > MOST_CHARACTERS:
            raise InputError(f"{name} has over {MOST_CHARACTERS:,} characters. {_USE_THE_COMMAND}")
        passages += islice(_passages(number, record), MOST_PASSAGES + 1)
        if max(number + 1, len(passages)) > MOST_PASSAGES:
            raise InputError(
                f"{name} has over {MOST_PASSAGES:,} paragraphs or rows. {_USE_THE_COMMAND}"
            )
    if not any(passage.text for passage in passages):
        raise InputError(next((p.error for p in passages if p.error), f"{name} holds no text."))
    # What the reader left out is shown where the page shows rows that could not be read.
    passages += [Passage(record=0, start=0, text="", error=note, read=True) for note in notes]
    return Review(
        format=FORMAT, version=VERSION, name=name, column=column, file=data, passages=passages
    )


def read_upload(name: str, data: bytes, column: str | None, say: Say) -> Iterator[Record]:
    """Each row of a table, or the one document."""
    source = replace(Source.upload(name, data), say=say)
    if source.kind not in TABLE_KINDS:
        document = read_document(source)
        yield Record(name, {"text": document.text}, document=document)
        return
    for number, record in enumerate(read_records(source, column)):
        if record.error and record.place == name:
            if number:
                raise InputError(record.error)
            # If the table itself is unreadable, this says so. If not, the column is at fault.
            raise ColumnNeededError(record.error, text_columns(source))
        yield record


def text_of(record: Record) -> str:
    text = record.fields.get(record.column)
    return text if isinstance(text, str) and not record.error else ""


def _passages(number: int, record: Record) -> Iterator[Passage]:
    text = text_of(record)
    error = record.error
    if re.search("[\ud800-\udfff]", text):
        error = f"{record.place}: The text has a broken character."
    if error:
        yield Passage(record=number, start=0, text="", error=error, read=True)
        return
    last = 0
    for start, end in split_passages(text):
        locked = _locked(record.document, start, end) if record.document else []
        next_line = last > 0 and len(_LINE_BREAK.findall(text, last, start)) == 1
        yield Passage(
            record=number, start=start, text=text[start:end], locked=locked, next_line=next_line
        )
        last = end


def split_passages(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs. A long one is cut between sentences, so that its marks arrive in parts."""
    first = last = 0
    for start, end in split_sentences(text):
        if not last:
            first = start
        elif _LINE_BREAK.search(text, last, start) or end - first > _PASSAGE_CHARACTERS:
            yield first, last
            first = start
        last = end
    if last:
        yield first, last


def _locked(document: Document, start: int, end: int) -> list[tuple[int, int]]:
    def is_prose(first: int, last: int) -> bool:
        return document.is_prose(Metaphor(start + first, start + last, "", 0, 0, "word"))

    words = () if is_prose(0, end - start) else re.finditer(r"\w+", document.text[start:end])
    return [word.span() for word in words if not is_prose(*word.span())]


def _read_saved(source: Source, most_characters: int) -> Review | None:
    """None for any other file. The content decides, as browsers rename what they save."""
    if source.kind != "json":
        return None
    with open_text(source) as file:
        text = file.read(most_characters)
    if not re.search(rf'"format"\s*:\s*"{FORMAT}"', text):
        return None
    try:
        content = json.loads(text)
        if isinstance(content, dict) and content.get("version", VERSION) not in READABLE_VERSIONS:
            raise InputError(
                f"{source.name} is a review of format version {content['version']!r:.20}, and "
                f"this plainsay reads up to version {VERSION}. Update plainsay."
            )
        return Review.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        cause = describe_invalid(first["loc"], first["msg"])
        raise InputError(f"{source.name} is a damaged review. {cause}") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{source.name} is a damaged review: it is not valid JSON.") from error
