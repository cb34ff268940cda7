"""The default finder: texts in, metaphors out."""

from collections.abc import Iterator, Sequence
from itertools import groupby, tee

import numpy as np

from plainsay.find.encoding import FIGURATIVE, NEEDED, TERM
from plainsay.find.figures import Thresholds, find_figures, lemma_of
from plainsay.find.passages import Sentence, split_passages
from plainsay.find.scoring import KIND_OF_TAG, RememberingScorer, ScoredSentence, WordScorer
from plainsay.find.terms import term_scores
from plainsay.models.adapter import Adapter
from plainsay.models.loading import Runtime
from plainsay.models.memory import Recall
from plainsay.models.network import sigmoid
from plainsay.protocols import Slot
from plainsay.results import Metaphor
from plainsay.text.words import split_words, words_within

# About 50,000 words. It bounds memory, and how far the evidence for a term carries.
_PASSAGES_A_PART = 1024


class NetworkFinder:
    """The default `Finder`.

    Args:
        adapter: The trained model.
        runtime: Where it runs.
        recall: Keeps the scores of the passages that it has read.
    """

    def __init__(self, adapter: Adapter, runtime: Runtime, recall: Recall | None = None) -> None:
        self._scorer = (
            RememberingScorer(adapter, runtime, recall) if recall else WordScorer(adapter, runtime)
        )
        self._word_threshold: float = adapter.settings["metaphor_threshold"]
        self._figure_threshold: float = adapter.settings["figure_threshold"]

    def find(
        self, texts: Sequence[str], all_words: bool, sensitivity: float
    ) -> list[list[Metaphor]]:
        least = Thresholds.at(sensitivity, self._figure_threshold, self._word_threshold)
        found: list[list[Metaphor]] = [[] for _ in texts]
        for number, part in _scored_parts(self._scorer, texts):
            if all_words:
                found[number] += (word for scored in part for word in self._words(scored))
                continue
            for scored, terms in zip(part, term_scores(part), strict=True):
                found[number] += find_figures(scored, least, terms)
        return found

    def rate(self, slots: Sequence[Slot]) -> list[Metaphor]:
        rated = []
        passages = [[Sentence(slot.text, split_words(slot.text))] for slot in slots]
        for slot, (scored,) in zip(slots, self._scorer.score(passages), strict=True):
            rows = words_within(scored.sentence.words, slot.start, slot.end)
            score = sigmoid(scored.outputs[rows][:, [FIGURATIVE, NEEDED, TERM]].max())
            rated.append(_as_words(scored, rows[0], rows[-1] + 1, score))
        return rated

    def _words(self, scored: ScoredSentence) -> Iterator[Metaphor]:
        scores = sigmoid(scored.outputs[:, FIGURATIVE])
        for at in np.flatnonzero(scores >= self._word_threshold).tolist():
            if scored.sentence.words[at].text[-1].isalnum():
                yield _as_words(scored, at, at + 1, scores[at])


def _as_words(scored: ScoredSentence, first: int, stop: int, score: float) -> Metaphor:
    kind = KIND_OF_TAG.get(scored.tag(first), "word") if stop == first + 1 else "multi-word"
    return scored.metaphor(first, stop, score, kind, lemma_of(scored, first, stop))


def _scored_parts(
    scorer: WordScorer, texts: Sequence[str]
) -> Iterator[tuple[int, list[ScoredSentence]]]:
    """Each text's number and sentences, a long text in several parts, whatever is beside it."""
    placed, again = tee(
        ((number, at // _PASSAGES_A_PART), passage)
        for number, text in enumerate(texts)
        for at, passage in enumerate(split_passages(text))
    )
    scored = zip(again, scorer.score(passage for _, passage in placed), strict=True)
    for (number, _), part in groupby(scored, lambda each: each[0][0]):
        yield number, [sentence for _, passage in part for sentence in passage]
