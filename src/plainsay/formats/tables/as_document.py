"""A table's texts as one document, whose source map leads to the cells."""

import json
from dataclasses import replace
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.documents.document import Document, plain_document, text_document
from plainsay.formats.documents.prose import Prose
from plainsay.formats.sources import Source, open_text
from plainsay.formats.tables.cells import Cell
from plainsay.formats.tables.formulas import is_formula
from plainsay.formats.tables.scanning import text_rows


def join_rows(source: Source, column: str | None = None) -> Document:
    """A paragraph for each row. A workbook, which has no lines, becomes plain text."""
    if not isinstance(source.content, Path | bytes):  # A pipe can be read only once.
        source = replace(source, content=source.content.read())
    prose, separator = Prose(source.name), ""
    for row, name in text_rows(source, column):
        if row.error:
            raise InputError(f"{row.place}: {row.error}")
        if not isinstance(text := row.fields.get(name), str):
            continue
        if isinstance(cell := row.locate(name), Cell):
            separator = cell.separator
            for start, end, origin, origin_end in cell.pieces():
                prose.add(text[start:end], origin, end=origin_end)
        else:
            prose.add(text)
        prose.separate()
    if source.kind == "xlsx":
        return plain_document(source.name, prose.text)

    def escape(words: str, at: int) -> str | None:
        if not separator:
            return json.dumps(words, ensure_ascii=False)[1:-1]
        is_safe = not any(mark in words for mark in f'{separator}"\r\n') and not is_formula(words)
        return words if is_safe else None

    source.read_bytes()  # This refuses a file that is too large to hold.
    with open_text(source) as file:
        return text_document(prose, source.kind, file.read(), escape, file.saved_as)
