"""Scoring `find` and `rewrite` against real passages in which every figure is labelled."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from plainsay.datasets.genres import GENRES, LabelledPassage
from plainsay.datasets.magpie import IdiomUse
from plainsay.errors import InputError
from plainsay.evaluation.report import Score, bootstrap
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Metaphor

# The same text as other people write it. Each keeps the offsets.
STYLES: dict[str, Callable[[str], str]] = {
    "in Title Case": lambda text: _same_length(
        text, " ".join(w[:1].upper() + w[1:] for w in text.split(" "))
    ),
    "in capitals": lambda text: _same_length(text, text.upper()),
    "as a list with no full stops": lambda text: text.replace(". ", " \n"),
}


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def find_all(
    interpreter: Interpreter, texts: Iterable[str], all_words: bool = False
) -> list[list[Metaphor]]:
    """A text that is refused counts as one with nothing marked."""
    results = interpreter.find_many(texts, all_words, keep_going=True)
    return [[] if isinstance(found, InputError) else found for found in results]


def score_figures(
    interpreter: Interpreter, passages: Sequence[LabelledPassage], seed: int
) -> list[Score]:
    """Recall of needed figures and precision of marks, for prose, verse and each genre."""
    found = find_all(interpreter, (passage.text for passage in passages))
    groups = {"prose": set(GENRES) - {"verse"}} | {genre: {genre} for genre in GENRES}
    scores = [_precision("marks that are figures", passages, found, seed)]
    for name, wanted in groups.items():
        kept = [at for at, passage in enumerate(passages) if passage.genre in wanted]
        part, marks = [passages[at] for at in kept], [found[at] for at in kept]
        scores.append(_recall(f"needed figures marked, {name}", part, marks, seed))
        scores.append(_precision(f"marks that are figures, {name}", part, marks, seed))
    prose = [passage for passage in passages if passage.genre != "verse"]
    for name, style in STYLES.items():
        found = find_all(interpreter, (style(passage.text) for passage in prose))
        scores.append(_recall(f"needed, prose {name}", prose, found, seed))
        scores.append(_precision(f"figures, prose {name}", prose, found, seed))
    return scores


def score_coverage(
    interpreter: Interpreter, passages: Sequence[LabelledPassage], seed: int
) -> Score:
    """The share of needed figures in prose that an edit overlaps."""
    prose = [passage for passage in passages if passage.genre != "verse"]
    results = interpreter.explain_many((passage.text for passage in prose), keep_going=True)
    edits = [() if isinstance(each, InputError) else each.edits for each in results]
    return _recall("needed figures in prose rewritten", prose, edits, seed)


def score_idioms(interpreter: Interpreter, uses: Sequence[IdiomUse], seed: int) -> list[Score]:
    """How often a mark overlaps an idiom's main words, when it is figurative and when it is not."""
    marked: dict[bool, list[bool]] = {True: [], False: []}
    for use, marks in zip(uses, find_all(interpreter, (use.text for use in uses)), strict=True):
        hit = any(m.start < end and start < m.end for m in marks for start, end in use.keywords)
        marked[use.figurative].append(hit)
    return [
        bootstrap("figurative idioms marked", marked[True], seed),
        bootstrap("literal idioms marked", marked[False], seed),
    ]


def _recall(
    name: str, passages: Sequence[LabelledPassage], found: Sequence[Sequence[Span]], seed: int
) -> Score:
    needed = [[s for s in each.spans if s.label in ("needed", "fresh")] for each in passages]
    return _overlapping(name, needed, found, seed)


def _precision(
    name: str, passages: Sequence[LabelledPassage], found: Sequence[list[Metaphor]], seed: int
) -> Score:
    marks = [[mark for mark in each if mark.kind != "term"] for each in found]
    figures = [[span for span in each.spans if span.label != "term"] for each in passages]
    return _overlapping(name, marks, figures, seed)


def _overlapping(
    name: str, counted: Sequence[Sequence[Span]], others: Sequence[Sequence[Span]], seed: int
) -> Score:
    """The share of `counted` that overlap one of `others`. Whole passages are resampled."""
    counts = [
        (sum(any(a.start < b.end and b.start < a.end for b in there) for a in here), len(here))
        for here, there in zip(counted, others, strict=True)
        if here
    ]
    return bootstrap(name, counts, seed, _share)


def _share(counts: NDArray[Any]) -> float:
    return float(np.divide(*counts.sum(axis=0)))


def _same_length(text: str, changed: str) -> str:
    return changed if len(changed) == len(text) else text
