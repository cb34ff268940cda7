"""Bollegala and Shutova's Setting 1 and Table 4: a blind sheet for judges, and its scores."""

import hashlib
import json
import random
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations, tee
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from plainsay.errors import InputError, needs_extra
from plainsay.evaluation.patterns import Outcome
from plainsay.evaluation.patterns_gold import GoldItem
from plainsay.formats.output.table_writer import write_table
from plainsay.formats.tables.scanning import read_table
from plainsay.patterns.arguments import expressions
from plainsay.protocols import Slot

if TYPE_CHECKING:
    from plainsay.pipeline.interpreter import Interpreter

_FORMAT = 1
_COLUMNS = ("id", "sentence", "paraphrase", "correct")
_MARKS = {
    **dict.fromkeys(["yes", "y", "1", "1.0", "true"], True),
    **dict.fromkeys(["no", "n", "0", "0.0", "false"], False),
}


@dataclass(frozen=True)
class Key:
    """What judges must not see. The rankings hold the ids of the sheet's rows."""

    corpus: str
    depth: int
    outcomes: list[Outcome]

    def write(self, path: Path) -> None:
        path.write_text(json.dumps({"format": _FORMAT, **asdict(self)}, indent=1), "utf-8")

    @classmethod
    def read(cls, path: Path) -> "Key":
        try:
            key = json.loads(path.read_bytes())
            if key["format"] != _FORMAT:
                raise ValueError("another version of plainsay made it")
            return cls(key["corpus"], key["depth"], [Outcome(**each) for each in key["outcomes"]])
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path} is not the key of a judging sheet ({error}).") from error

    def rows(self) -> set[str]:
        return {row for each in self.outcomes for rows in each.rankings.values() for row in rows}


def marked_verbs(interpreter: "Interpreter", sentences: Iterable[str]) -> Iterator[GoldItem]:
    """The verbs that the finder marks and that have a noun. Each pair comes once."""
    kept, asked = tee(sentences)
    seen = set()
    for metaphors, text in zip(interpreter.find_many(asked, keep_going=True), kept, strict=True):
        if isinstance(metaphors, InputError):
            continue
        verbs = [each for each in metaphors if each.kind in ("verb", "phrasal verb")]
        for found in expressions([Slot(text, each.start, each.end, each.kind) for each in verbs]):
            if found and found.whole and found.pair not in seen:
                seen.add(found.pair)
                yield GoldItem(found.pair, (), found)


def write_sheet(
    path: Path, slots: Sequence[Slot], outcomes: Sequence[Outcome], depth: int, seed: int
) -> list[Outcome]:
    """One row for each distinct answer, shuffled. Returns the outcomes in terms of row ids."""
    rows, keyed = {}, []
    for slot, outcome in zip(slots, outcomes, strict=True):
        sentence = f"{slot.before}[{slot.target}]{slot.after}"
        rankings: dict[str, list[str]] = {system: [] for system in outcome.rankings}
        for system, answers in outcome.rankings.items():
            for answer in answers[:depth]:
                # The letter keeps a spreadsheet from reading the id as a number.
                row = "r" + hashlib.sha256(f"{sentence}\n{answer}".encode()).hexdigest()[:10]
                rows[row] = {"id": row, "sentence": sentence, "paraphrase": answer}
                rankings[system].append(row)
        keyed.append(replace(outcome, rankings=rankings))
    shuffled = list(rows.values())
    random.Random(seed).shuffle(shuffled)
    write_table(path, _COLUMNS, shuffled)
    return keyed


def read_marks(path: Path, key: Key) -> dict[str, bool]:
    """One judge's marks by row id. Every row of the key must have one."""
    wanted = key.rows()
    marks: dict[str, bool] = {}
    for row in read_table(path, ["id", "correct"]):
        name, cell = str(row["id"]).strip().lower(), row["correct"]
        if name not in wanted:
            raise InputError(f"{row.place}: the key has no row '{name}'. Is it this sheet's key?")
        mark = _MARKS.get(str(cell).strip().lower())
        if mark is None:
            raise InputError(f"{row.place}: write yes or no under 'correct', not '{cell or ''}'.")
        if marks.setdefault(name, mark) != mark:
            raise InputError(f"{row.place}: '{name}' is marked both yes and no.")
    if missing := wanted - marks.keys():
        raise InputError(
            f"{path} lacks {len(missing)} of the sheet's rows, such as {min(missing)}."
        )
    return marks


def judged_outcomes(key: Key, judges: Sequence[Mapping[str, bool]]) -> list[Outcome]:
    """As in the paper, an answer is right only if every judge says so."""
    right = {row for row in key.rows() if all(marks[row] for marks in judges)}
    return [
        replace(each, right=[r for rows in each.rankings.values() for r in rows if r in right])
        for each in key.outcomes
    ]


def kappa(judges: Sequence[Mapping[str, bool]]) -> float:
    """Cohen's kappa, averaged over the pairs of judges. NaN if no mark ever varies."""
    with needs_extra("evaluate"):
        from sklearn.metrics import cohen_kappa_score

    columns = [[marks[row] for row in judges[0]] for marks in judges]
    with warnings.catch_warnings(action="ignore"):  # It warns of the NaN.
        return float(np.mean([cohen_kappa_score(*pair) for pair in combinations(columns, 2)]))
