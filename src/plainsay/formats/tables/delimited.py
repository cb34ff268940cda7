"""Reading CSV and TSV, whatever the separator."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from plainsay.errors import InputError
from plainsay.formats.sources import Source, open_text
from plainsay.formats.tables.columns import (
    SAMPLE_ROWS,
    TableRow,
    count_filled,
    find_header,
    has_columns,
    name_cells,
)
from plainsay.text.checks import MOST_CHARACTERS
from plainsay.text.decoding import check_decoded, read_lines
from plainsay.text.names import Wanted

_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def read_delimited(source: Source, likely: Sequence[Wanted]) -> Iterator[TableRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    with open_text(source) as file:
        lines = read_lines(file, source.name)
        head = list(islice(lines, _SAMPLE_LINES))
        separators = "\t,;|" if source.kind == "tsv" else ",;\t|"
        if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
            separators, head[0] = hint[1], "\n"
        separator = max(separators, key=lambda each: _fit(head, each, likely))
        header, _ = _split_header(_records(head, separator), likely)
        # Spaces are the text's own, and count in offsets, unless the header is padded too.
        padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
        header, rows = _split_header(_records(chain(head, lines), separator, padded), likely)
        if len(header) == 1:
            # Nobody quotes the commas in a list of sentences.
            rows = ((line, [separator.join(cells)]) for line, cells in rows)
        for row in name_cells(source.name, header, rows, "line"):
            try:
                check_decoded("".join(filter(None, row.fields.values())), "The row")
            except InputError as error:
                row = replace(row, error=str(error))
            yield row


def _fit(lines: list[str], separator: str, likely: Sequence[Wanted]) -> tuple[bool, float, int]:
    """How well a separator splits the first lines into a table."""
    header, rows = _split_header(_records(lines, separator), likely)
    agree = [len(cells) == len(header) for _, cells in rows]
    share = (1 + sum(agree)) / (1 + len(agree)) if len(header) > 1 else 0
    return bool(likely) and has_columns(header, likely), share, len(header)


def _split_header(
    records: Iterator[tuple[int, list[str]]], likely: Sequence[Wanted]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    filled = (record for record in records if count_filled(record[1]))
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        return [], filled
    at = find_header([cells for _, cells in sample], likely)
    return sample[at][1], chain(sample[at + 1 :], filled)


def _records(
    lines: Iterable[str], separator: str, padded: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line's number. A stray quote does not swallow later rows."""
    taken: list[str] = []
    remaining = iter(lines)

    def parse(feed: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(feed, delimiter=separator, skipinitialspace=padded, strict=True)

    def noting(first: list[str]) -> Iterator[str]:
        for line in chain(first, remaining):
            taken.append(line)
            yield line

    def alone(line: str) -> list[str]:
        try:
            return next(parse([line]))
        except csv.Error:
            return line.rstrip("\r\n").split(separator)

    number = 1
    again: list[str] = []
    while True:
        try:
            for cells in parse(noting(again)):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # The line where parsing failed may open a sound record of its own.
            again = [taken.pop()] if len(taken) > 1 else []
            yield from enumerate(map(alone, taken), number)
            number += len(taken)
            taken.clear()
