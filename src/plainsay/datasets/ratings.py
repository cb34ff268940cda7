"""Metaphors with rated paraphrases: Bizzoni and Lappin's corpus, and users' own ratings."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import fmean

from plainsay.datasets.ratings_raters import PARAPHRASE_ABOVE, find_rogues
from plainsay.datasets.ratings_table import parse_grade, parse_sentence, read_rating_rows
from plainsay.datasets.store import DataStore
from plainsay.errors import InputError
from plainsay.formats.sources import TABLE_KINDS, kind_of, read_text

PAPER_CORPUS = "bizzoni-lappin/metaphor_paraphrase_corpus.txt"

_LABELLED = re.compile(r".*#\s*[-+]?\d[\d.,]*")
_ATTENTION_CHECK = (1, 1, 1, 1)
_log = logging.getLogger(__name__)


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
    return list(_parse_corpus(_lines(path), path, _log.debug))


def read_paper_split(store: DataStore) -> tuple[list[RatedSet], list[RatedSet]]:
    """The authors' own training and test sets, which are from an earlier state of the corpus."""
    paths = (store.path(f"bizzoni-lappin/mean_corpus_{part}.txt") for part in ("train", "test"))
    training, test = (list(_parse_corpus(_lines(path), path, _log.debug)) for path in paths)
    return training, test


def read_ratings(
    path: str | Path, notify: Callable[[str], object] = _log.warning
) -> list[RatedSet]:
    """Rated paraphrases. A pair's grade is the mean over its raters, without the rogue ones.

    Args:
        path: A table of ratings, or a text file in the paper's format.
        notify: Told of each rater, pair or set that is left out.
    """
    path = Path(path)
    lines = [] if kind_of(path) in TABLE_KINDS else _lines(path)
    # Spreadsheets also save tables as .txt, so the content decides.
    if any(_LABELLED.fullmatch(line.strip()) for line in lines):
        sets = list(_parse_corpus(lines, path, notify))
    else:
        sets = _average_table(path, notify)
    if not sets:
        raise InputError(f"{path} holds no rated pairs that can be used.")
    return sets


def _average_table(path: Path, notify: Callable[[str], object]) -> list[RatedSet]:
    ratings = read_rating_rows(path)
    rogues = find_rogues(ratings)
    for rater, reason in rogues.items():
        notify(f"{path}: dropped rater {rater!r}, who {reason}.")
    real = [rating for rating in ratings if rating.expected is None]
    grades: dict[str, dict[str, list[float]]] = {}
    for rating in real:
        if rating.rater not in rogues:
            metaphor, candidate = rating.pair
            grades.setdefault(metaphor, {}).setdefault(candidate, []).append(rating.grade)
    if lost := len({rating.pair for rating in real}) - sum(map(len, grades.values())):
        notify(f"{path}: left out the pairs that only dropped raters rated: {lost}.")
    return [
        RatedSet(metaphor, tuple(given), tuple(map(fmean, given.values())))
        for metaphor, given in grades.items()
    ]


def _parse_corpus(
    lines: Iterable[str], path: Path, notify: Callable[[str], object]
) -> Iterator[RatedSet]:
    for (first, metaphor), *rest in _blocks(lines):
        place = f"{path}, line {first}"
        if _LABELLED.fullmatch(metaphor):
            raise InputError(f"{place}: a set must start with its metaphor, which has no grade.")
        if not rest:
            raise InputError(f"{place}: this metaphor has no candidates right under it.")
        if not any("#" in line for _, line in rest):
            notify(f"{place}: left out a set that has no grades (#1 to #4 after each candidate).")
            continue
        rated = [_parse_candidate(line, f"{path}, line {number}") for number, line in rest]
        candidates, grades = zip(*rated, strict=True)
        if grades == _ATTENTION_CHECK:
            notify(f"{place}: left out an attention check (four candidates, all graded 1).")
        else:
            yield RatedSet(parse_sentence(metaphor, "metaphor", place), candidates, grades)


def _lines(path: Path) -> list[str]:
    return re.split(r"\r\n?|\n", read_text(path))


def _blocks(lines: Iterable[str]) -> Iterator[list[tuple[int, str]]]:
    """Runs of numbered lines, between lines that are blank or hold only # and *."""
    numbered = enumerate(map(str.strip, lines), 1)
    for is_text, block in groupby(numbered, key=lambda line: bool(line[1].strip("#*"))):
        if is_text:
            yield list(block)


def _parse_candidate(line: str, place: str) -> tuple[str, float]:
    candidate, mark, grade = line.rpartition("#")
    if not mark:
        raise InputError(
            f"{place}: end this candidate with its grade, as in #3, or put a blank line above it "
            "if it starts a new set."
        )
    return parse_sentence(candidate, "candidate", place), parse_grade(grade, place)
