"""From word scores to the figures that a reader would want explained, each as one span."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plainsay.find.encoding import BEGINS, FIGURE, NOVELTY, SHAPE, SHAPES, TAG, TAGS
from plainsay.lexicon.idioms import idioms
from plainsay.models.adapter import Floats
from plainsay.models.network import sigmoid
from plainsay.results import Kind, Metaphor
from plainsay.text.function_words import FUNCTION_WORDS, NEGATIONS, PARTICLES, PREPOSITIONS
from plainsay.text.words import Word

KIND_OF_TAG: dict[str, Kind] = {"VERB": "verb", "NOUN": "noun", "ADJ": "adjective", "ADV": "adverb"}
_KIND_OF_SHAPE: dict[str, Kind] = {
    "p": "phrasal verb",
    "i": "idiom",
    "s": "simile",
    "m": "multi-word",
    "x": "noun",
}
# A word inside a figure needs less evidence than the figure itself.
_INSIDE = 0.3


@dataclass(frozen=True)
class ScoredSentence:
    """`outputs` has a row for each of `words`, whose offsets are into `text`."""

    text: str
    words: list[Word]
    outputs: Floats

    def tag(self, index: int) -> str:
        return TAGS[self.outputs[index, TAG].argmax()]

    def metaphor(self, first: int, stop: int, score: float, kind: Kind) -> Metaphor:
        start, end = self.words[first].start, self.words[stop - 1].end
        novelty = float(self.outputs[first:stop, NOVELTY].max().clip(-1, 1))
        return Metaphor(
            start, end, self.text[start:end], round(float(score), 3), round(novelty, 3), kind
        )


class _Span(NamedTuple):
    first: int
    stop: int
    kind: Kind


def find_figures(sentence: ScoredSentence, threshold: float) -> list[Metaphor]:
    scores = sigmoid(sentence.outputs[:, FIGURE])
    if scores.max() < threshold:
        return []
    content = np.array(
        [w.text[0].isalpha() and w.text.lower() not in FUNCTION_WORDS for w in sentence.words]
    )
    evidence = scores * content
    free = np.ones(len(scores), bool)
    figures = []

    def claim(spans: Iterator[_Span]) -> None:
        for first, stop, kind in spans:
            score = evidence[first:stop].max()
            if score >= threshold and free[first:stop].all():
                free[first:stop] = False
                figures.append(sentence.metaphor(first, stop, score, kind))

    # A simile may hold a listed phrase, so it goes first. Otherwise the list has better edges.
    claim(span for span in _tagged(sentence, scores) if span.kind == "simile")
    claim(_listed(sentence, evidence, content, threshold))
    claim(_split_verbs(sentence, scores, threshold))
    claim(_tagged(sentence, scores * free))
    return sorted(figures, key=lambda figure: figure.start)


def _listed(
    sentence: ScoredSentence, evidence: Floats, content: Floats, threshold: float
) -> Iterator[_Span]:
    """Listed phrases whose own words the network finds figurative here."""
    for match in idioms().matches(sentence.words):
        filled = {i for span in match.fillers.values() for i in range(*span)}
        own = [i for i in range(match.first, match.stop) if content[i] and i not in filled]
        # Two words often meet by chance, so both must look figurative. Three rarely do.
        by_chance = len(match.phrase) < 3 and own and evidence[own].mean() < _INSIDE
        if not own or evidence[own].max() < threshold or by_chance:
            continue
        if match.value.code in "vp" and sentence.tag(match.first) == "NOUN":
            continue
        yield _Span(match.first, match.stop, "phrasal verb" if match.value.code == "p" else "idiom")


def _split_verbs(sentence: ScoredSentence, scores: Floats, threshold: float) -> Iterator[_Span]:
    """A figurative verb, a short object, and a particle that is figurative too."""
    for first in np.flatnonzero(scores >= threshold).tolist():
        if sentence.tag(first) != "VERB":
            continue
        for last, word in enumerate(sentence.words[first + 1 : first + 6], first + 1):
            text = word.text.lower()
            if text in PARTICLES and scores[last] >= _INSIDE and last > first + 1:
                if last + 1 == len(scores) or scores[last + 1] < _INSIDE:
                    yield _Span(first, last + 1, "phrasal verb")
                break
            if text in PREPOSITIONS or not text[-1].isalnum():
                break


def _tagged(sentence: ScoredSentence, scores: Floats) -> Iterator[_Span]:
    """Runs of figurative words, divided where the network sees a new figure begin."""
    shapes = sentence.outputs[:, SHAPE].argmax(axis=1)
    runs: list[list[int]] = []
    for i in np.flatnonzero(scores >= _INSIDE).tolist():
        joins = runs and runs[-1][-1] == i - 1 and sentence.outputs[i, BEGINS] < 0
        if joins and (shapes[i] or shapes[i - 1]):
            runs[-1].append(i)
        else:
            runs.append([i])
    for run in runs:
        texts = {i: sentence.words[i].text.lower() for i in run}
        while run and (not texts[run[0]][0].isalnum() or texts[run[0]] in NEGATIONS):
            run.pop(0)
        while run and not texts[run[-1]][-1].isalnum():
            run.pop()
        if len(run) > 1 and texts[run[-1]] == "of" and sentence.tag(run[0]) != "VERB":
            run.pop()
        if len(run) == 1 and (kind := KIND_OF_TAG.get(sentence.tag(run[0]))):
            yield _Span(run[0], run[0] + 1, kind)
        elif len(run) > 1:
            shape = SHAPES[1 + sentence.outputs[run, SHAPE][:, 1:].sum(axis=0).argmax()]
            yield _Span(run[0], run[-1] + 1, _KIND_OF_SHAPE[shape])
