"""Reading rows from JSON and JSONL."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from plainsay.errors import InputError
from plainsay.formats.sources import MOST_UNPACKED_BYTES, Source, open_text
from plainsay.formats.tables.columns import TableRow
from plainsay.text.decoding import check_decoded, read_lines

_OPENS_DOCUMENT = re.compile(r"\s*(\[|\{\s*$)")


def read_json(source: Source) -> Iterator[TableRow]:
    """One value a line, or one document. The content decides, as people mix the extensions."""
    with open_text(source) as file:
        if source.kind == "json":
            yield from _read_document(source.name, file.read(MOST_UNPACKED_BYTES + 1))
            return
        lines = enumerate(read_lines(file, source.name), 1)
        head = list(islice((each for each in lines if each[1].strip()), 5))
        opens = head and _OPENS_DOCUMENT.match(head[0][1])
        if opens and not any(is_json_object(line) for _, line in head[:-1] or head):
            start = "".join(line for _, line in head)
            yield from _read_document(source.name, start + file.read(MOST_UNPACKED_BYTES + 1))
        else:
            yield from _read_by_line(source.name, chain(head, lines))


def is_json_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _read_by_line(name: str, lines: Iterable[tuple[int, str]]) -> Iterator[TableRow]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            yield _row(name, number, json.loads(check_decoded(line, "The row")), "line")
        except InputError as error:
            yield _bad_row(name, number, line, str(error))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested").removesuffix(" at")
            yield _bad_row(name, number, line, f"The row is not valid JSON ({cause}).")


def _read_document(name: str, text: str) -> Iterator[TableRow]:
    if len(text) > MOST_UNPACKED_BYTES:
        limit = MOST_UNPACKED_BYTES // 10**6
        raise InputError(f"{name} is over {limit} MB. Save it as JSONL, which has no limit.")
    try:
        value = json.loads(check_decoded(text, name)) if text.strip() else []
    except json.JSONDecodeError as error:
        lines = re.split(r"\r\n?|\n", text)
        if error.msg == "Extra data" and is_json_object(lines[error.lineno - 1]):
            yield from _read_by_line(name, enumerate(lines, 1))
            return
        raise InputError(f"{name}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} has a value that is too large or too deeply nested.") from error
    for number, item in enumerate(_items(value), 1):
        yield _row(name, number, item, "item")


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict) and not any(key.lower() == "text" for key in value):
        # Exports often wrap their rows: {"count": 2, "data": [{...}, {...}]}.
        lists = [each for each in value.values() if each and isinstance(each, list)]
        if len(lists) == 1 and isinstance(lists[0][0], dict):
            return lists[0]
    return value if isinstance(value, list) else [value]


def _row(name: str, number: int, value: Any, unit: str) -> TableRow:
    if isinstance(value, str):
        value = {"text": value}
    if isinstance(value, dict):
        return TableRow(name, number, value, unit=unit)
    error = 'The row is not an object such as {"text": "..."}.'
    return _bad_row(name, number, json.dumps(value), error, unit)


def _bad_row(name: str, number: int, raw: str, error: str, unit: str = "line") -> TableRow:
    return TableRow(name, number, {unit: number, "raw": raw.strip()}, error, unit)
