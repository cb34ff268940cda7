"""Reading CSV and TSV, whatever the separator."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from plainsay.errors import InputError
from plainsay.formats.sources import Source, open_text
from plainsay.formats.tables.cells import TOO_LONG, Cell, Line, number_lines
from plainsay.formats.tables.columns import (
    SAMPLE_ROWS,
    TableRow,
    count_filled,
    has_columns,
    name_cells,
    name_columns,
    shape,
)
from plainsay.formats.tables.csv_records import CsvRecord, Dialect, read_csv_records
from plainsay.formats.tables.headers import Layout, find_layout
from plainsay.text.decoding import check_decoded
from plainsay.text.names import Wanted

_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def read_delimited(source: Source, likely: Sequence[Wanted]) -> Iterator[TableRow]:
    with open_text(source) as file:
        lines = number_lines(file)
        head = list(islice(lines, _SAMPLE_LINES))
        separators = "\t,;|" if source.kind == "tsv" else ",;\t|"
        if head and (hint := _EXCEL_HINT.fullmatch(head[0].text)):
            separators, head = hint[1], head[1:]
        separator = max(separators, key=lambda each: _fit(head, each, likely))
        layout, sample = _lay_out(_filled(head, Dialect(separator)), likely)
        top = sample[layout.data if layout.header is None else layout.header] if sample else None
        # Spaces are the text's own, and count in offsets, unless the first row is padded too.
        records = _filled(
            chain(head, lines), Dialect(separator, _is_padded(top.cells if top else ()))
        )
        layout, sample = _lay_out(records, likely)
        for note in layout.notes(source.name, [each.written.number for each in sample], "line"):
            source.say(note)
        names = name_columns(layout.names)
        indexes = {name: index for index, name in enumerate(names)}
        for record in chain(sample[layout.data :], records):
            if record.doubt:
                source.say(f"{source.name}, line {record.written.number} {record.doubt}")
            record = record.as_one_cell() if len(names) == 1 else record
            fields, locate = name_cells(names, record.cells), partial(_locate, record, indexes)
            error = _problem(record, len(names))
            yield TableRow(source.name, record.written.number, fields, error, locate=locate)


def _locate(record: CsvRecord, indexes: dict[str, int], name: str) -> Cell | None:
    index = indexes.get(name, len(record.cells))
    return record.locate(index) if index < len(record.cells) else None


def _problem(record: CsvRecord, width: int) -> str | None:
    if record.written.is_cut:
        return TOO_LONG
    try:
        check_decoded(record.written.text, "The row")
    except InputError as error:
        return str(error)
    if count_filled(record.cells[width:]):
        return (
            f"The row has {len(record.cells)} cells and the header has {width}. "
            "Put quotes around any cell that holds the separator."
        )
    return None


def _fit(lines: list[Line], separator: str, likely: Sequence[Wanted]) -> tuple[bool, float, int]:
    """How well a separator splits the first lines into a table."""
    layout, sample = _lay_out(_filled(lines, Dialect(separator)), likely)
    width, is_named = len(layout.names), bool(likely) and has_columns(layout.names, likely)
    rows = [record.cells for record in sample[layout.data :]]
    share = (1 + sum(len(cells) == width for cells in rows)) / (1 + len(rows)) if width > 1 else 0
    if width > 1 and not is_named:
        # The commas of a list of sentences come with a space, or in only some of the lines.
        top = rows[0] if layout.header is None else layout.names
        lone = sum(len(record.cells) == 1 for record in sample)
        is_sentence = layout.header is None or layout.is_doubtful
        if is_sentence and ((top[-1][:1] == " " and not shape(top[0])) or 2 * lone >= len(sample)):
            share = -1
    return is_named, share, width


def _is_padded(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])


def _filled(lines: Iterable[Line], dialect: Dialect) -> Iterator[CsvRecord]:
    records = read_csv_records(lines, dialect)
    return (record for record in records if count_filled(record.cells))


def _lay_out(
    records: Iterator[CsvRecord], likely: Sequence[Wanted]
) -> tuple[Layout, list[CsvRecord]]:
    sample = list(islice(records, SAMPLE_ROWS))
    numbers = [record.written.number for record in sample]
    return find_layout([record.cells for record in sample], numbers, likely), sample
