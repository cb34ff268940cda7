"""From word scores to the figures in a sentence, each as one span."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainsay.find.encoding import BEGINS, FIGURATIVE, NEEDED, NOVELTY
from plainsay.find.scoring import KIND_OF_TAG, ScoredSentence
from plainsay.lexicon.dictionary import Listed
from plainsay.models.adapter import Floats
from plainsay.models.network import sigmoid
from plainsay.results import Kind, Metaphor
from plainsay.text.function_words import ARTICLES, DETERMINERS, FUNCTION_WORDS, NEGATIONS, PARTICLES
from plainsay.text.identifiers import identifiers
from plainsay.text.inflection import lemma

# A word inside a figure needs this share of the evidence that the figure itself needs.
_INSIDE = 0.6
# A figure that a reader may well get at once counts this much beside one that is needed.
_EASY = 0.36
_TERMS_FROM = 0.75
_PERHAPS_A_TERM, _SURELY_A_TERM = 0.3, 0.5
# A middling score is often a literal use of an idiom, or of words that the dictionary lacks.
_DOUBTFUL = 0.45
_LOOSE_STARTS = NEGATIONS | {"of", "and", "or", "that", "'s", "is", "was"}
_LOOSE_ENDS = (_LOOSE_STARTS - NEGATIONS) | DETERMINERS


@dataclass(frozen=True)
class Thresholds:
    """The least scores for a mark. Passing `needed` or `figurative` is enough."""

    needed: float
    doubtful: float
    figurative: float
    novelty: float
    terms: bool

    @classmethod
    def at(cls, sensitivity: float, needed: float, figurative: float) -> "Thresholds":
        """`needed` is the finder's threshold at 0.5, and `figurative` its threshold at 1."""

        def between(lowest: float, default: float, highest: float) -> float:
            return float(np.interp(sensitivity, (0, 0.5, 1), (lowest, default, highest)))

        return cls(
            between((1 + needed) / 2, needed, 0.6 * needed),
            between((1 + needed) / 2, _DOUBTFUL, 0),
            between(np.inf, 1, figurative) if sensitivity > 0.5 else np.inf,
            between(0, -1, -1),
            sensitivity >= _TERMS_FROM,
        )


class _Span(NamedTuple):
    first: int
    stop: int
    listed: Listed | None = None


def find_figures(scored: ScoredSentence, least: Thresholds, terms: Floats) -> list[Metaphor]:
    """`terms` says for each word how likely it is to be a term, all things considered."""
    needed, figurative = sigmoid(scored.outputs[:, [NEEDED, FIGURATIVE]]).T
    needed += _EASY * np.maximum(figurative - needed, 0)
    # From 1 up, a word is marked.
    strength = np.maximum(needed / least.needed, figurative / least.figurative)
    if least.terms:
        strength = np.maximum(strength, terms / _SURELY_A_TERM)
    if strength.max() < 1:
        return []
    words, text = scored.sentence.words, scored.sentence.text
    for start, end in identifiers(text, words[0].start, words[-1].end):
        first = bisect_right(words, start, key=lambda word: word.end)
        strength[first : bisect_left(words, end, key=lambda word: word.start)] = 0
    figures = []
    for span in _spans(scored, strength):
        inside = slice(span.first, span.stop)
        score, term = needed[inside].max(), terms[inside].mean()
        is_term = term > max(score, _PERHAPS_A_TERM)
        if (is_term and not least.terms) or _novelty(scored, inside) < least.novelty:
            continue
        is_doubtful = score < least.doubtful and figurative[inside].max() < least.figurative
        if is_doubtful and not is_term and not _is_a_listed_word(scored, span):
            continue
        kind = "term" if is_term else _kind(scored, span)
        base = span.listed.value.lemma if span.listed else lemma_of(scored, span.first, span.stop)
        figures.append(
            scored.metaphor(span.first, span.stop, term if is_term else score, kind, base)
        )
    return figures


def _is_a_listed_word(scored: ScoredSentence, span: _Span) -> bool:
    """A phrasal verb counts as one."""
    if span.listed:
        return span.listed.value.code == "p"
    words = scored.sentence.words
    main = [at for at in range(span.first, span.stop) if _is_content(words[at].text)]
    return any(each.own_words() == main for each in scored.sentence.listed)


def _spans(scored: ScoredSentence, strength: Floats) -> list[_Span]:
    """In order, with no overlaps. A listed phrase has better edges than the network gives."""
    free, spans = strength > 0, []

    def claim(candidates: Iterable[_Span]) -> None:
        for span in candidates:
            if strength[span.first : span.stop].max() >= 1 and free[span.first : span.stop].all():
                free[span.first : span.stop] = False
                spans.append(span)

    listed = list(_listed(scored, strength))
    # A fresh simile may hold a listed phrase, so it goes first.
    similes = (run for run in _runs(scored, strength) if _kind(scored, run) == "simile")
    covering = defaultdict(list)
    for each in listed:
        for at in range(each.first, each.stop):
            covering[at].append(each)
    # A phrase that is most of a run covers the run's middle.
    claim(
        run
        for run in similes
        if not any(_is_most_of(each, run) for each in covering[(run.first + run.stop) // 2])
    )
    claim(listed)
    claim(_runs(scored, _without_scraps(scored, strength, free)))
    return sorted(spans, key=lambda span: span.first)


def _is_most_of(part: _Span, whole: _Span) -> bool:
    shared = min(part.stop, whole.stop) - max(part.first, whole.first)
    return 2 * shared > whole.stop - whole.first


def _novelty(scored: ScoredSentence, inside: slice) -> float:
    return max(float(scored.outputs[inside, NOVELTY].max()), -1)


def _is_content(text: str) -> bool:
    return text[0].isalpha() and text.lower() not in FUNCTION_WORDS


def _listed(scored: ScoredSentence, strength: Floats) -> Iterator[_Span]:
    """Listed phrases whose own words the network finds figurative here."""
    words = scored.sentence.words
    for match in scored.sentence.listed:
        own = match.own_words()
        main = [at for at in own if _is_content(words[at].text)] or own
        if len(match.phrase) == 1 or strength[own].max() < 1:
            continue
        # Two words often meet by chance, so both must look figurative.
        if (len(own) < 3 and strength[own].min() < _INSIDE / 2) or strength[main].mean() < _INSIDE:
            continue
        yield _Span(match.first, match.stop, match)


def _without_scraps(scored: ScoredSentence, strength: Floats, free: NDArray[np.bool]) -> Floats:
    """A word that the network runs together with a listed phrase is no figure of its own."""
    left = strength * free
    continues = scored.outputs[:, BEGINS] < 0
    for at in range(1, len(left)):
        if continues[at] and not left[at - 1] and not free[at - 1]:
            left[at] = 0
    return left


def _runs(scored: ScoredSentence, strength: Floats) -> Iterator[_Span]:
    """Runs of figurative words, divided where the network sees a new figure begin."""
    texts = [word.text.lower() for word in scored.sentence.words]
    runs: list[list[int]] = []
    for at in np.flatnonzero(strength >= _INSIDE).tolist():
        if runs and runs[-1][-1] == at - 1 and scored.outputs[at, BEGINS] < 0:
            runs[-1].append(at)
        else:
            runs.append([at])
    for run in runs:
        while run and (not texts[run[0]][0].isalnum() or texts[run[0]] in _LOOSE_STARTS):
            run.pop(0)
        while run and (not texts[run[-1]][-1].isalnum() or texts[run[-1]] in _LOOSE_ENDS):
            run.pop()
        is_name = (
            len(run) == 1
            and scored.tag(run[0]) == "PROPN"
            and scored.sentence.words[run[0]].text[0].isupper()
        )
        if any(_is_content(texts[at]) for at in run) and not is_name:
            yield _Span(run[0], run[-1] + 1)


def _kind(scored: ScoredSentence, span: _Span) -> Kind:
    texts = [word.text.lower() for word in scored.sentence.words[span.first : span.stop]]
    if len(texts) == 1 or (len(texts) == 2 and texts[0] in ARTICLES and not span.listed):
        return KIND_OF_TAG.get(scored.tag(span.stop - 1), "word")
    if span.listed:
        headword = span.listed.value
        is_phrasal = headword.code in "vp" and FUNCTION_WORDS.issuperset(headword.lemma.split()[1:])
        if headword.code == "p" or is_phrasal:
            return "phrasal verb"
        return "simile" if headword.code == "c" else "idiom"
    if "like" in texts[:3] or "as" in texts[:3]:
        return "simile"
    is_phrasal = len(texts) == 2 and texts[1] in PARTICLES and scored.tag(span.first) == "VERB"
    return "phrasal verb" if is_phrasal else "multi-word"


def lemma_of(scored: ScoredSentence, first: int, stop: int) -> str:
    """The dictionary form of words that are not a listed phrase."""
    texts = [word.text.lower() for word in scored.sentence.words[first:stop]]
    if len(texts) > 1 and texts[0] in ARTICLES:
        return lemma_of(scored, first + 1, stop)
    tag = scored.tag(first)
    if tag == "VERB" or (len(texts) == 1 and tag in KIND_OF_TAG):
        texts[0] = lemma(texts[0], tag)
    return " ".join(texts).replace(" '", "'").replace(" ,", ",")
