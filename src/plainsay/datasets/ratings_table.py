"""Ratings from a table: a row for each judgement, or a column for each rater."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from plainsay.datasets.ratings_raters import Pair, Rating
from plainsay.errors import InputError
from plainsay.formats.tables.columns import TableRow
from plainsay.formats.tables.scanning import read_table
from plainsay.text.names import find_column, is_blank

_METAPHOR = ("text", "metaphor", "sentence", "reference")
_CANDIDATE = ("candidate", "paraphrase")
# `plainsay grade` adds a column called grade, so a person's rating beside it comes first.
_RATING = ("rating", "ratings", "label", "grade", "score")
_RATER = ("rater", "rater_id", "annotator", "annotator_id", "worker", "worker_id", "participant")
_EXPECTED = ("expected", "expected_rating", "expected_grade")
_RATER_COLUMN = re.compile(
    r"(?:rating|rater|annotator|label|grade|score)(?:[\s_-]*\d+|[\s_-]+[a-z])", re.IGNORECASE
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


def parse_grade(value: Any, place: str) -> float:
    text = "" if value is None else str(value).strip()
    if _NUMBER.fullmatch(text) and 1 <= (grade := float(text.replace(",", "."))) <= 4:
        return grade
    raise InputError(f"{place}: a grade must be a number from 1 to 4, not {text[:40]!r}.")


def parse_sentence(value: Any, role: str, place: str) -> str:
    if is_blank(value):
        raise InputError(f"{place}: the {role} is empty.")
    if not isinstance(value, str):
        raise InputError(f"{place}: the {role} must be text, not {str(value)[:40]}.")
    return " ".join(value.split())


def read_rating_rows(path: Path) -> list[Rating]:
    """Every judgement. One rater's repeats of a pair are averaged, so that each counts once."""
    repeats: dict[tuple[Pair, str | int], list[Rating]] = defaultdict(list)
    expected: dict[Pair, float] = {}
    for row in read_table(path, [_METAPHOR, _CANDIDATE]):
        pair = (
            parse_sentence(row[_METAPHOR], "metaphor", row.place),
            parse_sentence(row[_CANDIDATE], "candidate", row.place),
        )
        if not is_blank(control := row.get(_EXPECTED)):
            expected[pair] = parse_grade(control, row.place)
        cells = [(rater, cell) for rater, cell in _cells(row) if not is_blank(cell)]
        if not cells:
            raise InputError(f"{row.place}: this pair has no rating.")
        for rater, cell in cells:
            rating = Rating(pair, parse_grade(cell, row.place), rater)
            repeats[pair, rater or len(repeats)].append(rating)
    return [
        replace(same[0], grade=fmean(each.grade for each in same), expected=expected.get(pair))
        for (pair, _), same in repeats.items()
    ]


def _cells(row: TableRow) -> Iterator[tuple[str | None, Any]]:
    """Each of the row's ratings, after its rater's name if it has one."""
    rater = None if is_blank(name := row.get(_RATER)) else str(name).strip()
    columns = [column for column in row.fields if _RATER_COLUMN.fullmatch(column)]
    if columns and (rater is None or find_column(row.fields, _RATING) is None):
        yield from ((column, row.fields[column]) for column in columns)
    elif isinstance(cell := row[_RATING], dict):
        yield from cell.items()
    else:
        yield from ((rater, each) for each in (cell if isinstance(cell, list) else [cell]))
