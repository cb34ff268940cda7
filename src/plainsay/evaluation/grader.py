"""Scoring the default grader."""

from collections.abc import Iterable, Sequence

from plainsay.datasets.figqa import Question
from plainsay.datasets.munch import Judgement
from plainsay.datasets.ratings import RatedSet, read_paper_corpus
from plainsay.datasets.store import DataStore
from plainsay.errors import InputError
from plainsay.evaluation.folds import GradePairs, cross_validate
from plainsay.evaluation.report import Score, bootstrap
from plainsay.grade.cross_encoder import to_grades
from plainsay.models.adapter import Adapter
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Grade
from plainsay.training.grader.calibration import Calibrator

_REFUSED = Grade("", 1.0, False)


def _in_twos(
    interpreter: Interpreter, pairs: Iterable[tuple[str, str]]
) -> list[tuple[Grade, Grade]]:
    results = interpreter.grade_many(pairs, keep_going=True)
    grades = [_REFUSED if isinstance(each, InputError) else each for each in results]
    return list(zip(grades[::2], grades[1::2], strict=True))


def score_questions(interpreter: Interpreter, questions: Sequence[Question], seed: int) -> Score:
    graded = _in_twos(interpreter, ((q.text, end) for q in questions for end in (q.right, q.wrong)))
    return bootstrap("accuracy", [right.grade > wrong.grade for right, wrong in graded], seed)


def score_judgements(interpreter: Interpreter, rows: Sequence[Judgement], seed: int) -> Score:
    graded = _in_twos(interpreter, ((row.text, option) for row in rows for option in row.options))
    right = [
        (first.is_paraphrase, second.is_paraphrase) == row.apt
        for row, (first, second) in zip(rows, graded, strict=True)
    ]
    return bootstrap("four-way accuracy", right, seed)


def score_paper_corpus(adapter: Adapter, store: DataStore, seed: int) -> list[Score]:
    """The shipped head has seen this corpus, so each fold fits its own on the quantised network."""
    calibrator = Calibrator(adapter, store)

    def fit(sets: list[RatedSet]) -> GradePairs:
        head = calibrator.fit(sets)
        return lambda pairs: to_grades(pairs, head.logits(calibrator.features(pairs)))

    return cross_validate(read_paper_corpus(store), fit, seed)
