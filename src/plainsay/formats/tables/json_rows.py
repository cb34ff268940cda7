"""Reading rows from JSON and JSONL."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from plainsay.errors import InputError
from plainsay.formats.sources import MOST_UNPACKED_BYTES, Source, open_text
from plainsay.formats.tables.cells import TOO_LONG, Cell, Line, number_lines
from plainsay.formats.tables.columns import TableRow, list_names
from plainsay.formats.tables.json_values import dump_json, load_json, members, skip_space
from plainsay.text.decoding import check_decoded

_OPENS_DOCUMENT = re.compile(r"\s*+(\[|\{\s*+$|\{.*[\[{]\s*+$)")
_SNIFFED_LINES = 5


def read_json(source: Source) -> Iterator[TableRow]:
    """One value a line, or one document. The content decides, as people mix the extensions."""
    with open_text(source) as file:
        if source.kind == "json":
            yield from _read_document(source, file.read(MOST_UNPACKED_BYTES + 1))
            return
        lines = number_lines(file)
        head, filled = list[Line](), list[Line]()
        while len(filled) < _SNIFFED_LINES and (line := next(lines, None)):
            head.append(line)
            filled += [line] * bool(line.text.strip())
        opens = filled and _OPENS_DOCUMENT.match(filled[0].text)
        is_lines = any(line.is_cut or _is_object(line.text) for line in filled[:-1] or filled)
        if opens and not is_lines:
            start = "".join(line.text for line in head)
            yield from _read_document(source, start + file.read(MOST_UNPACKED_BYTES + 1))
        else:
            yield from _read_by_line(source.name, chain(head, lines))


def _is_object(line: str) -> bool:
    try:
        return isinstance(load_json(line), dict)
    except (ValueError, RecursionError):
        return False


def _read_by_line(name: str, lines: Iterable[Line]) -> Iterator[TableRow]:
    for line in lines:
        if line.is_cut:
            yield _bad_row(name, line.number, line.text + "…", TOO_LONG)
        elif line.text.strip():
            yield _line_row(name, line)


def _line_row(name: str, line: Line) -> TableRow:
    try:
        value = load_json(check_decoded(line.text, "The row"))
    except InputError as error:
        return _bad_row(name, line.number, line.text, str(error))
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deeply nested").removesuffix(" at")
        return _bad_row(name, line.number, line.text, f"The row is not valid JSON ({cause}).")
    return _row(name, line.number, value, "line", line, skip_space(line.text, 0))


def _read_document(source: Source, text: str) -> Iterator[TableRow]:
    name = source.name
    if len(text) > MOST_UNPACKED_BYTES:
        limit = MOST_UNPACKED_BYTES // 10**6
        raise InputError(f"{name} is over {limit} MB. Save it as JSONL, which has no limit.")
    if not check_decoded(text, name).strip():
        return
    try:
        value = load_json(text)
    except json.JSONDecodeError as error:
        rest = io.StringIO(text[error.pos :], newline="")
        if error.msg == "Extra data" and _is_object(rest.readline()):
            yield from _read_by_line(name, number_lines(io.StringIO(text, newline="")))
            return
        raise InputError(f"{name}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise InputError(f"{name} has a value that is too deeply nested.") from error
    whole, start = Line(1, 0, text), skip_space(text, 0)
    if (inner := _wrapped_rows(value)) is not None:
        if others := [key for key in value if key != inner]:
            source.say(f"{name}: read the rows in {inner!r}, and not {list_names(others)}.")
        value, start = value[inner], {key: at for key, at, _ in members(text, start)}[inner]
    if not isinstance(value, list):
        yield _row(name, 1, value, "item", whole, start)
        return
    for number, (item, (_, at, _)) in enumerate(zip(value, members(text, start), strict=True), 1):
        yield _row(name, number, item, "item", whole, at)


def _wrapped_rows(value: Any) -> str | None:
    """Exports often wrap their rows: {"count": 2, "data": [{...}, {...}]}."""
    if isinstance(value, dict) and not any(key.lower() == "text" for key in value):
        lists = [key for key, each in value.items() if each and isinstance(each, list)]
        tables = [key for key in lists if isinstance(value[key][0], dict)]
        if len(tables) == 1:
            return str(tables[0])
    return None


def _row(name: str, number: int, value: Any, unit: str, context: Line, start: int) -> TableRow:
    if isinstance(value, str | dict):
        fields = {"text": value} if isinstance(value, str) else value
        return TableRow(name, number, fields, unit=unit, locate=partial(_locate, context, start))
    error = 'The row is not an object such as {"text": "..."}.'
    return _bad_row(name, number, dump_json(value), error, unit)


def _locate(context: Line, start: int, name: str) -> Cell | None:
    text = context.text
    if text[start] == '"':
        span = start, json.JSONDecoder().raw_decode(text, start)[1]
    else:  # Of two fields with one name, the last is the one that is read.
        span = {key: (at, end) for key, at, end in members(text, start)}.get(name, (start, start))
    return Cell(context, span[0] + 1, span[1] - 1, "json") if text[span[0]] == '"' else None


def _bad_row(name: str, number: int, raw: str, error: str, unit: str = "line") -> TableRow:
    return TableRow(name, number, {unit: number, "raw": raw.strip()}, error, unit)
