"""The one way in: any supported file, as records that hold text."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plainsay.errors import InputError, MissingExtraError
from plainsay.formats.documents.document import Document, plain_document
from plainsay.formats.sources import (
    DOCUMENT_KINDS,
    TABLE_KINDS,
    Source,
    kind_of,
    list_sources,
    open_text,
)
from plainsay.formats.tables.as_document import join_rows
from plainsay.formats.tables.scanning import text_rows
from plainsay.text.checks import check_text
from plainsay.text.decoding import UTF8, Encoding, check_decoded, read_whole

PART_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Record:
    """A table's row, or a document. `fields[column]` is its text, unless `error` is set."""

    place: str
    fields: dict[str, Any]
    column: str = "text"
    document: Document | None = None
    error: str | None = None


def read_texts(paths: Iterable[str | Path], column: str | None = None) -> Iterator[str]:
    """The text of each document and row, lazily. The first bad file or row raises an `InputError`.

    To go on past bad ones, call `read_records` on each of `list_sources(paths)`.

    Args:
        paths: Files, and folders of them.
        column: The column or field that holds a table's text, if that is not plain to see.
    """
    for source in list_sources(paths):
        for record in read_records(source, column):
            if record.error:
                raise InputError(record.error)
            if isinstance(text := record.fields.get(record.column), str):
                yield text


def read_records(
    source: Source, column: str | None = None, required: Sequence[str] = ()
) -> Iterator[Record]:
    """A bad row or file gives a record whose `error` names the place and the cause.

    A table must also have the `required` columns. Long plain text comes in parts.
    """
    try:
        if source.kind in TABLE_KINDS:
            yield from _read_rows(source, column, required)
        elif source.kind == "txt" or source.kind not in DOCUMENT_KINDS:
            yield from _read_parts(source)
        else:
            yield _record(read_document(source))
    except (InputError, MissingExtraError) as error:
        named = str(error) if isinstance(error, InputError) else f"{source.name}: {error}"
        yield Record(source.name, {"source": source.name}, error=named)


def read_document(path: str | Path | Source) -> Document:
    """A whole file as one document. A table gives a paragraph for each row of its text column.

    Args:
        path: The file, whose extension says its format. For bytes, `Source.upload(name, data)`.
    """
    source = Source.of(path)
    document = _read(source)
    if document.notice:
        source.say(document.notice)
    return document


def _read(source: Source) -> Document:
    if source.kind == "docx":
        from plainsay.formats.documents.word import read_word

        return read_word(source)
    if source.kind == "pdf":
        from plainsay.formats.documents.pdf import read_pdf

        return read_pdf(source)
    if source.kind in TABLE_KINDS:
        return join_rows(source)
    with open_text(source) as file:
        content = read_whole(file, source.name)
    return _parse(source, content, file.saved_as)


def parse_document(name: str, content: str, kind: str | None = None) -> Document:
    """A document from a string, such as an editor's unsaved buffer.

    Args:
        name: The file's name, for messages and to tell its format.
        content: The whole file.
        kind: The format, such as "md", if the name does not say it. Any other is plain text.
    """
    source = Source(name, kind or kind_of(name), io.BytesIO())
    return _parse(source, check_text(content), UTF8)


def _parse(source: Source, content: str, encoding: Encoding) -> Document:
    """Each parser is imported only when needed, to keep start-up quick."""
    name, kind = source.name, source.kind
    if kind in ("md", "mdx"):
        from plainsay.formats.documents.markdown import read_markdown

        return read_markdown(name, content, encoding, kind)
    if kind in ("srt", "vtt"):
        from plainsay.formats.documents.subtitles import read_subtitles

        return read_subtitles(name, content, encoding, kind)
    if kind == "html":
        from plainsay.formats.documents.webpage import read_webpage

        return read_webpage(name, content, encoding)
    if kind == "rst":
        from plainsay.formats.documents.restructured import read_restructured

        with source.parsing():
            return read_restructured(name, content, encoding)
    if kind == "tex":
        from plainsay.formats.documents.latex import read_latex

        with source.parsing():
            return read_latex(name, content, encoding)
    return plain_document(name, content, encoding)


def _record(document: Document, **details: int) -> Record:
    fields = {"source": document.name, **details, "text": document.text}
    return Record(document.name, fields, document=document)


def _read_parts(source: Source) -> Iterator[Record]:
    """Cut at the clearest break near the limit, so that memory stays flat."""
    with open_text(source) as file:
        offset, waiting = 0, ""
        while True:
            waiting += check_decoded(file.read(PART_CHARACTERS + 1 - len(waiting)), source.name)
            if len(waiting) <= PART_CHARACTERS:
                break
            gaps = ("\n\n", "\n\r\n", ".\n", ".\r\n", ". ", "\n", " ")
            ends = (
                at + len(gap) for gap in gaps if (at := waiting.rfind(gap, len(waiting) // 2)) > 0
            )
            cut = next(ends, PART_CHARACTERS)
            yield _record(plain_document(source.name, waiting[:cut], file.saved_as), offset=offset)
            offset, waiting = offset + cut, waiting[cut:]
        if offset:
            yield _record(plain_document(source.name, waiting, file.saved_as), offset=offset)
        else:
            yield _record(plain_document(source.name, waiting, file.saved_as))


def _read_rows(source: Source, column: str | None, required: Sequence[str]) -> Iterator[Record]:
    for row, name in text_rows(source, column, required):
        yield Record(row.place, row.fields, name, error=row.error and f"{row.place}: {row.error}")
