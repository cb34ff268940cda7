"""Turning each kind of labelled text into the finder's targets. NaN means "not known"."""

from dataclasses import dataclass, field

import numpy as np

from plainsay.datasets.vua import LabelledSentence
from plainsay.datasets.written import MarkedSentence, MarkedSpan
from plainsay.find.encoding import (
    BEGINS,
    FIGURE,
    METAPHOR,
    NOVELTY,
    OUTPUTS,
    SHAPE,
    SHAPES,
    TAG,
    TAGS,
)
from plainsay.lexicon.thesaurus import thesaurus
from plainsay.models.adapter import Floats
from plainsay.text.difference import differing_spans
from plainsay.text.inflection import lemma
from plainsay.text.words import Word, split_words

_CONTENT_TAGS = TAGS[:4]
_TAG_OF_CODE = dict(zip("vnar", _CONTENT_TAGS, strict=True))
_FIGURE_BY_VIVIDNESS = (0.0, 0.8, 1.0)
_NOVEL = 0.35


@dataclass
class Targets:
    text: str
    words: list[Word] = field(init=False, repr=False)
    values: Floats = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.words = split_words(self.text)
        self.values = np.full((len(self.words), OUTPUTS), np.nan, np.float32)

    def within(self, start: int, end: int) -> list[int]:
        return [i for i, word in enumerate(self.words) if word.start < end and word.end > start]

    def choose(self, rows: list[int], columns: slice, choice: int) -> None:
        self.values[rows, columns] = np.eye(columns.stop - columns.start)[choice]


def from_labelled(sentence: LabelledSentence) -> Targets:
    """Word-by-word labels. The thesaurus says which of the metaphors are worth explaining."""
    targets = Targets(sentence.text)
    figure = targets.values[:, FIGURE]
    figure[:] = 0
    for index, span in enumerate(sentence.offsets()):
        rows = targets.within(*span)
        targets.values[rows, METAPHOR] = sentence.labels[index]
        tag = sentence.tags[index] if sentence.tags else None
        novelty = sentence.novelty[index] if sentence.novelty else None
        if tag:
            targets.choose(rows, TAG, TAGS.index(tag if tag in TAGS else "OTHER"))
        if novelty is not None:
            targets.values[rows, NOVELTY] = novelty
        if sentence.labels[index]:
            figure[rows] = _worth_explaining(sentence.tokens[index].lower(), tag, novelty)
    # The neighbours of a figure may be the rest of an idiom or a simile.
    near = np.convolve(figure != 0, np.ones(5))[2:-2] > 0
    figure[near & (figure == 0)] = np.nan
    return targets


def _worth_explaining(word: str, tag: str | None, novelty: float | None) -> float:
    if tag is None:
        return np.nan
    if tag not in _CONTENT_TAGS:
        return 0.0
    if novelty is not None and novelty > _NOVEL:
        return 1.0
    entry = thesaurus().get((lemma(word, tag), tag))
    return _FIGURE_BY_VIVIDNESS[entry.vividness] if entry else np.nan


def from_marked(sentence: MarkedSentence) -> Targets:
    targets = Targets(sentence.text)
    targets.values[:, FIGURE] = 0
    for mark in sentence.marks:
        rows = targets.within(mark.start, mark.end)
        if mark.code:
            _mark_figure(targets, rows, mark)
        elif len(rows) == 1:
            targets.values[rows, METAPHOR] = 0
    return targets


def _mark_figure(targets: Targets, rows: list[int], mark: MarkedSpan) -> None:
    targets.values[rows, FIGURE] = 1
    targets.values[rows, BEGINS] = [1] + [0] * (len(rows) - 1)
    shape = mark.code if mark.code in SHAPES else "w" if len(rows) == 1 else "m"
    targets.choose(rows, SHAPE, SHAPES.index(shape))
    if shape == "w":
        targets.values[rows, METAPHOR] = 1
        targets.choose(rows, TAG, TAGS.index(_TAG_OF_CODE[mark.code]))
    elif shape == "p":
        targets.values[rows[0], METAPHOR] = 1
        targets.choose(rows[:1], TAG, TAGS.index("VERB"))
    elif shape == "x" and len(rows) <= 2:
        targets.values[rows[-1], METAPHOR] = 1


def from_idiom_pair(sentence: str, version: str, figurative: bool) -> Targets:
    """Only the words that the version changes are known to belong to the idiom."""
    targets = Targets(sentence)
    rows = targets.within(*differing_spans(sentence, version)[0])
    if len(rows) <= 7:
        targets.values[rows, FIGURE] = figurative
        if figurative:
            targets.choose(rows, SHAPE, SHAPES.index("i"))
            targets.values[rows[1:], BEGINS] = 0
    return targets
