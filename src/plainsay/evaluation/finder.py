"""Scoring the finder through the public API."""

from collections.abc import Sequence

from plainsay.datasets.mohx import MarkedVerb
from plainsay.datasets.vua import LabelledSentence
from plainsay.evaluation.figures import find_all
from plainsay.evaluation.report import Score, bootstrap, f1
from plainsay.pipeline.interpreter import Interpreter


def _counts(marked: Sequence[bool], wanted: Sequence[bool]) -> tuple[int, int, int]:
    return sum(a and b for a, b in zip(marked, wanted, strict=True)), sum(marked), sum(wanted)


def score_words(
    interpreter: Interpreter, sentences: Sequence[LabelledSentence], seed: int
) -> list[Score]:
    """F1 over every token and, where the data is tagged, over the tokens tagged as verbs."""
    every, verbs = [], []
    found = find_all(interpreter, [sentence.text for sentence in sentences], all_words=True)
    for sentence, metaphors in zip(sentences, found, strict=True):
        marked = [
            any(m.start < end and m.end > start for m in metaphors)
            for start, end in sentence.offsets()
        ]
        every.append(_counts(marked, sentence.labels))
        if rows := [i for i, tag in enumerate(sentence.tags) if tag == "VERB"]:
            verbs.append(_counts([marked[i] for i in rows], [sentence.labels[i] for i in rows]))
    scores = [bootstrap("F1, all words", every, seed, f1), bootstrap("F1, verbs", verbs, seed, f1)]
    return [score for score in scores if score.count]


def shares_by_label(
    name: str, verbs: Sequence[MarkedVerb], hits: Sequence[bool], seed: int
) -> list[Score]:
    pairs = list(zip(verbs, hits, strict=True))
    return [
        bootstrap(
            f"{label} verbs {name}", [hit for v, hit in pairs if v.metaphorical == wanted], seed
        )
        for label, wanted in (("metaphorical", True), ("literal", False))
    ]


def score_verbs(interpreter: Interpreter, verbs: Sequence[MarkedVerb], seed: int) -> list[Score]:
    def marked(all_words: bool) -> list[bool]:
        found = find_all(interpreter, [verb.text for verb in verbs], all_words)
        return [
            any(m.start <= verb.start < m.end for m in metaphors)
            for verb, metaphors in zip(verbs, found, strict=True)
        ]

    counts = [_counts([hit], [v.metaphorical]) for v, hit in zip(verbs, marked(True), strict=True)]
    return [
        bootstrap("F1 with --all", counts, seed, f1),
        *shares_by_label("marked by default", verbs, marked(False), seed),
    ]
