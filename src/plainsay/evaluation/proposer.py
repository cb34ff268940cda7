"""Scoring `paraphrase` through the public API."""

from collections.abc import Sequence

from plainsay.datasets.munch import Item
from plainsay.errors import InputError
from plainsay.evaluation.report import Score, bootstrap, reciprocal_rank
from plainsay.pipeline.interpreter import Interpreter


def score_paraphrases(interpreter: Interpreter, items: Sequence[Item], seed: int) -> list[Score]:
    spans = [(item.text, item.start, item.end) for item in items]
    results = interpreter.paraphrase_many(spans, top=10, keep_going=True)
    ranks = [
        0.0
        if isinstance(ranked, InputError)
        else reciprocal_rank([p.text for p in ranked], item.answers)
        for item, ranked in zip(items, results, strict=True)
    ]
    return [bootstrap("MRR@10", ranks, seed), bootstrap("P@1", [r == 1 for r in ranks], seed)]
