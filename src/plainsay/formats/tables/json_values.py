"""JSON whose numbers come back as they were written, and where its values stand."""

import json
import re
import secrets
from collections.abc import Iterator
from typing import Any, Self

_MOST_DEPTH = 200
_SPACE = re.compile(r"[ \t\r\n]*")
# `json` has no way to write a number as given, so one travels as a string that is then unquoted.
_TAG = secrets.token_hex()
_TAGGED = re.compile(f'"{_TAG}([^"]*)"')


class WrittenNumber(float):
    """A number that Python would write in another way, such as 1.10 or 1e400."""

    written: str

    @classmethod
    def of(cls, written: str) -> Self:
        number = cls(written)
        number.written = written
        return number

    def __repr__(self) -> str:
        return self.written


def _float(written: str) -> float:
    number = float(written)
    return number if repr(number) == written else WrittenNumber.of(written)


def _int(written: str) -> float:
    # Python refuses to convert thousands of digits, which takes quadratic time.
    return WrittenNumber.of(written) if written == "-0" or len(written) > 1000 else int(written)


_DECODER = json.JSONDecoder(parse_float=_float, parse_int=_int)


def load_json(text: str, most_depth: int | None = _MOST_DEPTH) -> Any:
    """Raises `RecursionError` for nesting so deep that it could not be written again."""
    value = _DECODER.decode(text)
    if most_depth is None:
        return value
    level = [value]
    for _ in range(most_depth):
        level = [
            inner
            for each in level
            if isinstance(each, dict | list)
            for inner in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return value
    raise RecursionError


def dump_json(value: Any, **options: Any) -> str:
    """`options` are those of `json.dumps`. What JSON has no type for is written as a string."""
    text = json.dumps(_tagged(value), default=str, **options)
    return _TAGGED.sub(r"\1", text) if _TAG in text else text


def _tagged(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _tagged(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_tagged(inner) for inner in value]
    return _TAG + value.written if isinstance(value, WrittenNumber) else value


def skip_space(text: str, index: int) -> int:
    space = _SPACE.match(text, index)
    return space.end() if space else index


def members(text: str, start: int) -> Iterator[tuple[str | None, int, int]]:
    """The name, start and end of each value in the valid object or array that opens at `start`."""
    index = skip_space(text, start + 1)
    while text[index] not in "]}":
        name = None
        if text[start] == "{":
            name, index = _DECODER.raw_decode(text, index)
            index = skip_space(text, skip_space(text, index) + 1)
        _, end = _DECODER.raw_decode(text, index)
        yield name, index, end
        index = skip_space(text, end)
        index = skip_space(text, index + (text[index] == ","))
