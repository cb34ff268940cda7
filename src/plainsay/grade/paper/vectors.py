"""Word vectors, read from word2vec files, and sentences as rows of them."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, cast

import numpy as np
from numpy.typing import NDArray

from plainsay.errors import InputError

POSITIONS = 25
COMMON_WORDS = 200_000
_MOST_DIMENSIONS = 10_000
_LONGEST_LINE = 1 << 20
_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class WordVectors:
    """`table` has a row of zeros for padding, then a unit-length row for each of `words`."""

    def __init__(self, words: Sequence[str], table: NDArray[np.floating]) -> None:
        if table.ndim != 2 or len(table) != len(words) + 1:
            raise ValueError("The words and their vectors do not match.")
        self.words = words
        # Half precision halves a saved model. Rounding here keeps its grades the same on reload.
        self.table = table.astype(np.float16).astype(np.float32)
        self._rows = {word: row for row, word in enumerate(words, 1)}

    def rows(self, text: str) -> list[int]:
        """The row of each known word. Unknown words are dropped."""
        return [self._rows[word] for word in words_of(text) if word in self._rows]

    def padded(self, texts: Sequence[str]) -> NDArray[np.int64]:
        """Shape (texts, 25). Like Keras, pads and cuts at the front."""
        padded = np.zeros((len(texts), POSITIONS), np.int64)
        for target, text in zip(padded, texts, strict=True):
            rows = self.rows(text)[-POSITIONS:]
            target[POSITIONS - len(rows) :] = rows
        return padded

    def coverage(self, texts: Iterable[str]) -> float:
        """The share of the texts' distinct words that have a vector."""
        words = {word for text in texts for word in words_of(text)}
        return len(words & self._rows.keys()) / max(len(words), 1)


def read_word2vec(path: Path, texts: Iterable[str] = (), common: int = COMMON_WORDS) -> WordVectors:
    """Keep the file's first `common` lower-case words, and every word of `texts`.

    The file is streamed, as Google's holds 3.6 GB, mostly names and phrases that lower-cased input
    can never match. A name ending in .bin or .bin.gz means the binary format.
    """
    wanted = {word for text in texts for word in words_of(text)}
    name = path.name.lower()
    binary = name.removesuffix(".gz").endswith(".bin")
    kept: dict[str, NDArray[np.float16]] = {}
    try:
        with gzip.open(path) if name.endswith(".gz") else path.open("rb") as opened:
            file = cast(IO[bytes], opened)
            count, size = _header(file)
            entries = _binary_entries(file, size) if binary else _text_entries(file)
            found = 0
            for raw_word, values in entries:
                found += 1
                word = raw_word.decode(errors="replace")
                if word in wanted or (len(kept) < common and words_of(word) == [word]):
                    kept.setdefault(word, _unit_vector(word, values, size, binary))
            if found != count:
                raise ValueError(f"its header promises {count:,} words, but it holds {found:,}")
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"{path} is not a whole word2vec file in the {'binary' if binary else 'text'} format: "
            f"{error}. The name of a binary file must end in .bin or .bin.gz."
        ) from error
    if not kept or (wanted and wanted.isdisjoint(kept)):
        raise InputError(f"{path} has a vector for none of the words that are needed.")
    return WordVectors(list(kept), np.stack([np.zeros(size, np.float16), *kept.values()]))


def _header(file: IO[bytes]) -> tuple[int, int]:
    match = re.fullmatch(rb"\D{0,3}(\d+)\s+(\d+)\s*", file.readline(100))
    if not match or not 0 < int(match[2]) <= _MOST_DIMENSIONS:
        raise ValueError("line 1 must give the number of words and of dimensions")
    return int(match[1]), int(match[2])


def _text_entries(file: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    while line := file.readline(_LONGEST_LINE):
        if parts := line.split(None, 1):
            yield parts[0], b"".join(parts[1:])


def _binary_entries(file: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each entry is a word, a space and its 32-bit floats. Some writers add a line end."""
    entry = re.compile(rb"\n?([^ ]{0,1000}) (.{%d})" % (4 * size), re.DOTALL)
    rest = b""
    while chunk := file.read(_LONGEST_LINE):
        rest += chunk
        position = 0
        while match := entry.match(rest, position):
            yield match[1], match[2]
            position = match.end()
        if not position:
            return
        rest = rest[position:]


def _unit_vector(word: str, values: bytes, size: int, binary: bool) -> NDArray[np.float16]:
    try:
        vector = np.frombuffer(values, "<f4") if binary else np.array(values.split(), np.float32)
    except ValueError:
        vector = np.empty(0, np.float32)
    if len(vector) != size or not np.isfinite(vector).all():
        raise ValueError(f"the entry for {word[:40]!r} does not hold {size} numbers")
    return (vector / (np.linalg.norm(vector.astype(float)) or 1)).astype(np.float16)
