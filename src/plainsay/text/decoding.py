"""Turning bytes into text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from plainsay.errors import InputError
from plainsay.text.checks import MOST_CHARACTERS

_SAMPLE_BYTES = 4_000_000
# What English text is saved in. A short sample would fit dozens of other code pages as well.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@contextmanager
def decode(file: IO[bytes], name: str) -> Iterator[io.TextIOWrapper]:
    """Line ends are kept. A stray byte becomes a lone surrogate, so it spoils only its own row."""
    import chardet

    buffered = io.BufferedReader(cast(Any, file), _SAMPLE_BYTES)
    sample = buffered.peek(_SAMPLE_BYTES)
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(f"{name} is a binary file, or is full of control characters.")
    encoding = found["encoding"].replace("ascii", "utf-8")
    try:
        yield io.TextIOWrapper(buffered, encoding, "surrogateescape", newline="")
    except UnicodeError as error:
        raise _not_decoded(name) from error


def read_whole(file: IO[str], name: str) -> str:
    text = check_decoded(file.read(MOST_CHARACTERS + 1), name)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{name} holds over {MOST_CHARACTERS:,} characters. Split it.")
    return text


def read_lines(file: IO[str], name: str) -> Iterator[str]:
    """Each line with its line end, in bounded memory."""
    while line := file.readline(MOST_CHARACTERS + 1):
        if len(line) > MOST_CHARACTERS:
            raise InputError(f"{name} has a line of over {MOST_CHARACTERS:,} characters.")
        yield line


def check_decoded(text: str, place: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise _not_decoded(place) from error
    return text


def _not_decoded(place: str) -> InputError:
    return InputError(f"{place} has bytes that do not fit its encoding. Save the file as UTF-8.")
