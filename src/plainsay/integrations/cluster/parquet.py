"""Reading and writing Parquet, with the types of the user's columns kept."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Literal, get_args, get_origin

import pyarrow as pa
import pyarrow.parquet as pq

from plainsay.errors import InputError
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.reading import Record
from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import (
    SAMPLE_ROWS,
    TableRow,
    choose_text_column,
    has_columns,
    missing_columns,
)
from plainsay.rows import merge
from plainsay.schema import Field, Row, Schema
from plainsay.text.names import find_column

_GROUP_ROWS = 1000

_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}


def read_parquet(source: Source, column: str | None, required: Sequence[str]) -> Iterator[Record]:
    """As `read_records` does, this gives a bad file as a record with an `error`."""
    try:
        with source.parsing(), pq.ParquetFile(source.content) as file:
            names, wanted = file.schema_arrow.names, [*([column] if column else []), *required]
            if not has_columns(names, wanted):
                raise missing_columns(source.name, names, wanted)
            cells = (row for batch in file.iter_batches(_GROUP_ROWS) for row in batch.to_pylist())
            rows = (TableRow(source.name, n, row, unit="row") for n, row in enumerate(cells, 1))
            if not (sample := list(islice(rows, SAMPLE_ROWS))):
                return
            column = column or choose_text_column(source.name, sample, required)
            for row in chain(sample, rows):
                yield Record(row.place, row.fields, find_column(names, column) or column)
    except InputError as error:
        yield Record(source.name, {"source": source.name}, error=str(error))


def declared_schema(source: Source) -> pa.Schema:
    """Empty for a damaged file, which `read_parquet` reports."""
    try:
        return pq.read_schema(source.content)
    except (pa.ArrowException, OSError):
        return pa.schema([])


def common_schema(declared: Iterable[pa.Schema], rows: Iterable[Row]) -> pa.Schema:
    """One type for each column of the `declared` schemas and of the untyped `rows`."""
    schema = pa.schema([])
    try:
        for each in chain(declared, (pa.schema(pa.array(group).type) for group in _groups(rows))):
            schema = pa.unify_schemas([schema, each], promote_options="permissive")
        # Parquet cannot hold every Arrow type, such as that of a field that is always {}.
        pq.write_table(schema.empty_table(), pa.MockOutputStream())
    except (pa.ArrowException, OverflowError, UnicodeError) as error:
        raise _not_typed(error) from error
    return schema


def write_parquet(
    file: IO[bytes], results: Iterable[RowResult], given: pa.Schema, added: Schema
) -> None:
    """Every row has every column, so `error` is null in the good ones."""
    added_types = {**_arrow_types(added, added.row_fields()), "error": pa.string()}
    schema = pa.schema(merge({field.name: field.type for field in given}, added_types))
    no_fields, no_answer = dict.fromkeys(given.names), dict.fromkeys(added_types)
    rows = (merge(no_fields | result.fields, no_answer | result.added) for result in results)
    try:
        with pq.ParquetWriter(file, schema) as writer:
            for group in _groups(rows):
                writer.write_table(pa.Table.from_pylist(group, schema))
    except pa.ArrowException as error:
        raise _not_typed(error) from error


def _arrow_types(added: Schema, fields: Sequence[Field]) -> dict[str, pa.DataType]:
    types = {}
    for field in fields:
        if field.is_nested:
            item = pa.struct(_arrow_types(added, added.fields_of(field.item)))
        elif get_origin(field.item) is Literal:
            item = _TYPES[type(get_args(field.item)[0])]
        else:
            item = _TYPES[field.item]
        types[field.name] = pa.list_(item) if field.is_list else item
    return types


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    rows = iter(rows)
    while group := list(islice(rows, _GROUP_ROWS)):
        yield group


def _not_typed(error: Exception) -> InputError:
    return InputError(f"Parquet needs one type for each column ({error}). Write .jsonl instead.")
