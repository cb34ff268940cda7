"""Turning bytes into text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, cast

from plainsay.errors import InputError
from plainsay.text.checks import MOST_CHARACTERS

_SAMPLE_BYTES = 4_000_000
# What English text is saved in. A short sample would fit dozens of other code pages as well.
# Mac Roman is one: offered it, the detector takes a Windows apostrophe for "í".
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
)
# Windows-1252 takes nearly any bytes, so these are refused: UTF-8's accents, punctuation and
# emoji, and Mac Roman's quotes, dashes and accents, which would be capitals or signs in a word.
_UTF8 = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\x9e][\x80-\xbf]|\xf0\x9f|\xef\xac")
_MAC = re.compile(
    rb"[a-z][\x8d-\x90\xc9\xd0-\xd5]|[a-z.,!?][\xd3\xd5](?!\w)| [\xd0\xd1] "
    rb"|[A-Za-z][\x87-\x8c\x95\x9f][a-z]"
)
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Encoding(NamedTuple):
    """How a file is saved: a `codec` that fixes the byte order, after any byte-order `mark`."""

    codec: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """A whole file. Bytes that could not be decoded come back as they were."""
        return self.mark + text.encode(self.codec, "surrogateescape")

    def can_hold(self, text: str) -> bool:
        return text.encode(self.codec, "replace").decode(self.codec) == text


UTF8 = Encoding("utf-8")


class Decoded(io.TextIOWrapper):
    """A text file. To write it back as it was, use `saved_as`."""

    saved_as: Encoding


@contextmanager
def decode(file: IO[bytes], name: str) -> Iterator[Decoded]:
    """Line ends are kept. A stray byte becomes a lone surrogate, so it spoils only its own row."""
    import chardet

    buffered = io.BufferedReader(cast(Any, file), _SAMPLE_BYTES)
    sample = buffered.peek(_SAMPLE_BYTES)
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(f"{name} is a binary file, or is full of control characters.")
    codec = codecs.lookup(found["encoding"]).name.replace("ascii", "utf-8")
    if codec == "cp1252":
        _check_windows(sample, name)
    text = Decoded(buffered, codec, "surrogateescape", newline="")
    marked = (Encoding(exact, mark) for mark, exact in _MARKS.items() if sample.startswith(mark))
    text.saved_as = next(marked, Encoding(codec))
    try:
        yield text
    except UnicodeError as error:
        raise _not_decoded(name) from error


def _check_windows(sample: bytes, name: str) -> None:
    def line_of(offset: int) -> int:
        return len(sample[: offset + 1].splitlines())

    if found := _UTF8.search(sample):
        other = re.search("[\udc80-\udcff]", text := sample.decode(errors="surrogateescape"))
        stray = len(text[: other.start()].encode()) if other else 0
        raise InputError(
            f"{name} mixes encodings: line {line_of(found.start())} has UTF-8, and line "
            f"{line_of(stray)} has another, such as Windows-1252. Save it all as UTF-8."
        )
    if found := _MAC.search(sample):
        raise InputError(
            f"{name} seems to be in the Mac Roman encoding (see line {line_of(found.start())}). "
            'Save it as UTF-8, which Excel calls "CSV UTF-8".'
        )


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
