"""Giving a table back as the user's own file, with only the edits changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import IO, Any

from plainsay.errors import InputError
from plainsay.formats.sources import Source, open_text
from plainsay.formats.tables.cells import Cell
from plainsay.formats.tables.formulas import is_formula
from plainsay.formats.tables.scanning import text_rows
from plainsay.results import Edit
from plainsay.text.edits import apply_edits

_COPIED_CHARACTERS = 1 << 20

Edited = Iterable[tuple[str, Sequence[Edit]]]


def edit_table(source: Source, column: str | None, edited: Edited, file: IO[bytes]) -> None:
    """Copy a CSV, TSV, Excel, JSON or JSONL file, with edits made to the texts of its rows.

    Args:
        source: The table, which is read again, and so cannot be a pipe.
        column: The column that was asked for when the rows were read.
        edited: For each row that `read_records` gave, its text and the edits of that text.
        file: Where the copy goes.
    """
    changes = _changes(replace(source, say=lambda note: None), column, edited)
    if source.kind == "xlsx":
        from plainsay.formats.tables.excel_editing import edit_workbook

        edit_workbook(source, changes, file)
    else:
        _copy(source, (edit for change in changes for edit in _file_edits(*change)), file)


def _changes(
    source: Source, column: str | None, edited: Edited
) -> Iterator[tuple[Any, str, Sequence[Edit]]]:
    for found, wanted in zip_longest(text_rows(source, column), edited):
        if not (found and wanted) or (wanted[1] and found[0].fields.get(found[1]) != wanted[0]):
            raise InputError(f"{source.name} changed while it was being rewritten.")
        (row, name), (text, edits) = found, wanted
        if edits and (cell := row.locate(name)):
            yield cell, text, sorted(edits, key=lambda edit: (edit.start, edit.end))


def _file_edits(cell: Cell, text: str, edits: Sequence[Edit]) -> list[Edit]:
    """The user's own cells stay as they are, but an edit never makes a formula of one."""
    if cell.style != "json":
        new = apply_edits(text, edits)
        if is_formula(new) and (edits[0].start == 0 or not is_formula(text)):
            edits = [Edit(0, 0, "'"), *edits]
    return cell.file_edits(edits)


def _copy(source: Source, edits: Iterable[Edit], file: IO[bytes]) -> None:
    """In flat memory, and in the file's own encoding. A stray byte stays as it was."""
    with open_text(source) as text:
        encoding, mark = text.saved_as
        file.write(mark)

        def copy(count: float) -> None:
            while count > 0 and (block := text.read(int(min(count, _COPIED_CHARACTERS)))):
                file.write(block.encode(encoding, "surrogateescape"))
                count -= len(block)

        position = 0
        for edit in edits:
            copy(edit.start - position)
            text.read(edit.end - edit.start)
            position = edit.end
            try:
                file.write(edit.replacement.encode(encoding))
            except UnicodeEncodeError as error:
                raise InputError(
                    f"{source.name} is in {encoding}, which cannot hold the replacement "
                    f"{edit.replacement!r}. Save the file as UTF-8."
                ) from error
        copy(float("inf"))
