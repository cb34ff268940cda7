"""Metaphors with rated paraphrases: Bizzoni and Lappin's corpus, and users' own ratings."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from plainsay.datasets.store import DataStore
from plainsay.errors import InputError

PAPER_CORPUS = "bizzoni-lappin/metaphor_paraphrase_corpus.txt"
PARAPHRASE_ABOVE = 2.0

_LABELLED = re.compile(r"(.*)#\s*([-+]?\d+(?:[.,]\d+)?)")
_log = logging.getLogger(__name__)

_Line = tuple[int, str]


@dataclass(frozen=True, slots=True)
class RatedSet:
    """A metaphor and its candidate paraphrases, each with a grade from 1 to 4."""

    metaphor: str
    candidates: tuple[str, ...]
    grades: tuple[float, ...]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(self.metaphor, candidate) for candidate in self.candidates]

    @property
    def labels(self) -> list[bool]:
        """Whether each candidate counts as a paraphrase (section 4)."""
        return [grade > PARAPHRASE_ABOVE for grade in self.grades]


def read_paper_corpus(store: DataStore) -> list[RatedSet]:
    """The published corpus, without its attention checks and its one unlabelled set."""
    path = store.path(PAPER_CORPUS)
    return _parse_corpus(path.read_text("utf-8"), path)[0]


def read_ratings(path: str | Path) -> list[RatedSet]:
    """Read a file in the paper's format. What is left out is logged as a warning."""
    path = Path(path)
    sets, notes = _parse_corpus(path.read_text("utf-8-sig"), path)
    for note in notes:
        _log.warning(note)
    return sets


def _parse_corpus(text: str, path: Path) -> tuple[list[RatedSet], list[str]]:
    sets, notes = [], []
    for (first, metaphor), *lines in _blocks(text):
        where = f"{path}, line {first}"
        if _LABELLED.fullmatch(metaphor):
            raise InputError(f"{where}: a set must start with its metaphor, which has no grade.")
        if not lines:
            raise InputError(f"{where}: this metaphor has no candidates under it.")
        if not any(_LABELLED.fullmatch(line) for _, line in lines):
            notes.append(f"{where}: left out a set that has no grades.")
            continue
        rated = [_parse_candidate(line, f"{path}, line {number}") for number, line in lines]
        candidates, grades = zip(*rated, strict=True)
        if grades == (1, 1, 1, 1):
            notes.append(f"{where}: left out an attention check (four candidates, all graded 1).")
            continue
        sets.append(RatedSet(metaphor, candidates, grades))
    return sets, notes


def _blocks(text: str) -> Iterator[list[_Line]]:
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    for is_text, block in groupby(lines, key=lambda line: bool(line[1].strip("#*"))):
        if is_text:
            yield list(block)


def _parse_candidate(line: str, where: str) -> tuple[str, float]:
    match = _LABELLED.fullmatch(line)
    if not match:
        raise InputError(f"{where}: expected a grade at the end.")
    return match[1].strip(), float(match[2])
