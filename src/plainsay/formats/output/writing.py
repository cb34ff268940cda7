"""Results as JSON, JSONL, tables and token labels."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from plainsay.formats.output.row_result import RowResult, context
from plainsay.formats.tables.json_values import dump_json
from plainsay.results import Command, Metaphor
from plainsay.rows import merge
from plainsay.schema import Row, Schema

# A table has room for a summary of these. Any other field has a column of its own.
_SUMMARIES = {
    "metaphors": ("metaphor_count", "metaphors", "meanings", "offsets"),
    "paraphrases": ("paraphrases", "scores"),
}
_ALREADY_SHOWN = ("text", "paraphrases", "meaning")
_SUMMARISED = frozenset(
    ["start", "end", "text", "score", "novelty", "kind", "sure", "paraphrases", "meaning"]
)


def write_jsonl(file: IO[bytes], results: Iterable[RowResult]) -> None:
    for result in results:
        file.write(_json(result.row) + b"\n")


def write_json(file: IO[bytes], results: Iterable[RowResult], *, single: bool) -> None:
    """An array of rows, or for a `single` text the one row itself."""
    if single:
        file.writelines(_json(result.row, indent=2) + b"\n" for result in results)
        return
    file.write(b"[")
    for number, result in enumerate(results):
        file.write((b",\n" if number else b"\n") + _json(result.row))
    file.write(b"\n]\n")


def _json(row: Row, indent: int | None = None) -> bytes:
    # Half an emoji cannot be UTF-8, and its backslash form is the JSON escape that it came in as.
    text = dump_json(row, ensure_ascii=False, indent=indent)
    return text.encode(errors="backslashreplace")


def write_rewritten(file: IO[bytes], results: Iterable[RowResult]) -> None:
    """Each rewritten text, ending its line. A text that failed is copied as it is."""
    for result in results:
        text = result.added.get("rewritten", result.text)
        file.write((text if text.endswith("\n") else text + "\n").encode(errors="replace"))


def write_conll(file: IO[bytes], results: Iterable[RowResult]) -> None:
    from plainsay.formats.conll import format_conll

    for result in results:
        if not result.error:
            spans = [(metaphor.start, metaphor.end) for metaphor in result.metaphors]
            file.write(format_conll(result.text, spans).encode())


def write_spreadsheet(
    file: IO[bytes], kind: str, schema: Schema, results: Iterable[RowResult], *, mark: bool
) -> int:
    """A table's row stays one row. A document gives a row for each metaphor or edit.

    Returns how many cells were guarded against running as formulas.
    """
    from plainsay.formats.output.table_writer import write_rows

    columns = _columns(schema)
    own: dict[str, None] = {}
    added: dict[str, None] = {}
    # Any row may bring a new column, so the header is known only at the end.
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        for result in results:
            spool.write(result.to_line() + "\n")
            for fields, cells in _table_rows(schema.command, columns, result):
                own = _with_columns(own, fields)
                added |= dict.fromkeys(cells)
        if "error" in added:
            added["error"] = added.pop("error")
        added = added or dict.fromkeys(columns)
        spool.seek(0)
        rows = (
            merge(own | fields, added | cells)
            for line in spool
            for fields, cells in _table_rows(schema.command, columns, RowResult.from_line(line))
        )
        return write_rows(file, kind, list(merge(own, added)), rows, mark=mark)


def _with_columns(known: dict[str, None], fields: Row) -> dict[str, None]:
    """A new column goes before the known one that follows it in this row, or else last."""
    if fields.keys() <= known.keys():
        return known
    before: dict[str, list[str]] = {}
    new: list[str] = []
    for name in fields:
        if name in known:
            before[name], new = new, []
        else:
            new.append(name)
    return dict.fromkeys([each for name in known for each in (*before.get(name, ()), name)] + new)


def _columns(schema: Schema) -> list[str]:
    columns: list[str] = []
    for field in schema.row_fields():
        columns += _SUMMARIES.get(field.name, [field.name])
        if field.item is Metaphor:
            names = [each.name for each in schema.fields_of(Metaphor)]
            columns += [name for name in names if name not in _SUMMARISED]
            if "paraphrases" not in names:
                columns.remove("meanings")
    return columns


def _table_rows(
    command: Command, columns: list[str], result: RowResult
) -> Iterator[tuple[Row, Row]]:
    """Each row's own fields and its added cells."""
    if result.is_document and command in ("find", "explain", "rewrite"):
        for cells in [result.added] if result.error else _concordance(command, result):
            yield {"source": result.source}, cells
    elif result.error:
        yield result.fields, result.added
    else:
        yield result.fields, {name: _cell(name, result.added) for name in columns}


def _cell(name: str, added: Row) -> Any:
    metaphors = added.get("metaphors", [])
    match name:
        case "metaphor_count":
            return len(metaphors)
        case "metaphors" | "paraphrases":
            return "; ".join(each["text"] for each in added[name])
        case "meanings":
            return "; ".join(f"{each['text']}: {each['meaning'] or '?'}" for each in metaphors)
        case "offsets":
            return [[each["start"], each["end"]] for each in metaphors] or None
        case "scores":
            return [each["score"] for each in added["paraphrases"]] or None
        case "edits":
            return added[name] or None
    if name in added or "metaphors" not in added:
        return added.get(name)
    # One entry for each metaphor, so that the cell lines up with the `metaphors` beside it.
    return "; ".join("" if each.get(name) is None else str(each[name]) for each in metaphors)


def _concordance(command: Command, result: RowResult) -> Iterator[Row]:
    shift = result.fields.get("offset", 0)
    for span in result.added["edits" if command == "rewrite" else "metaphors"]:
        start, end = span["start"], span["end"]
        before, after = context(result.text, start, end)
        cells = {"before": before, "metaphor": result.text[start:end], "after": after}
        if command == "explain":
            cells["meanings"] = span["meaning"]
        details = {name: span[name] for name in span if name not in _ALREADY_SHOWN}
        yield cells | details | {"start": start + shift, "end": end + shift}
