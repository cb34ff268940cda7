"""The project's own model-written examples. docs/training.md describes their format."""

import re
import zlib
from dataclasses import dataclass
from importlib.resources import files

from plainsay.datasets.store import Split

_MARK = re.compile(r"\[([^\[\]|]+)\|(\w)\|([^\[\]|]*)(?:\|([^\[\]]*))?\]|\{([^{}]+)\}")
GRADED, REWRITES, _READINGS = "graded.txt", "rewrites.txt", "readings.txt"
_DEV_EVERY = 14


@dataclass(frozen=True)
class MarkedSpan:
    """A figure with its one-letter `code`, or (with no code) a literal use."""

    start: int
    end: int
    code: str = ""
    right: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()


@dataclass(frozen=True)
class MarkedSentence:
    text: str
    marks: tuple[MarkedSpan, ...]


def _lines(split: Split, name: str | None = None) -> list[str]:
    """The lines of one file, or by default of all the files of marked sentences."""
    folder = files("plainsay.training").joinpath("examples")
    return [
        line
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
        if (file.name == name if name else file.name not in (GRADED, REWRITES, _READINGS))
        for line in file.read_text("utf-8").splitlines()
        if line and (zlib.crc32(line.encode()) % _DEV_EVERY == 0) == (split == "dev")
    ]


def parse_marked(line: str) -> MarkedSentence:
    text, position, marks = "", 0, []
    for match in _MARK.finditer(line):
        text += line[position : match.start()]
        words = match[1] or match[5]
        right, wrong = (tuple(filter(None, (match[i] or "").split(";"))) for i in (3, 4))
        marks.append(MarkedSpan(len(text), len(text) + len(words), match[2] or "", right, wrong))
        text, position = text + words, match.end()
    return MarkedSentence(text + line[position:], tuple(marks))


def read_marked(split: Split) -> list[MarkedSentence]:
    return [parse_marked(line) for line in _lines(split)]


def read_readings(split: Split) -> list[list[str]]:
    """A sentence with a [figure], its meaning, and perhaps what is likened to what."""
    return [line.split("|") for line in _lines(split, _READINGS)]


def read_graded(split: Split, name: str = GRADED) -> list[tuple[str, dict[str, int]]]:
    """Each metaphor with its candidates' grades."""
    rows = [line.split("|") for line in _lines(split, name)]
    return [(text, {cell[2:]: int(cell[0]) for cell in cells}) for text, *cells in rows]
