"""Turning each kind of labelled text into the finder's targets. NaN means "not known"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from plainsay.datasets.genres import LabelledPassage
from plainsay.datasets.magpie import IdiomUse
from plainsay.datasets.vua import LabelledSentence
from plainsay.datasets.written import MarkedSentence
from plainsay.find.encoding import BEGINS, FIGURATIVE, NEEDED, NOVELTY, OUTPUTS, TAG, TAGS, TERM
from plainsay.find.passages import Passage, Sentence, split_passages
from plainsay.lexicon.thesaurus import thesaurus
from plainsay.models.adapter import Floats
from plainsay.protocols import Slot
from plainsay.text.difference import differing_spans
from plainsay.text.inflection import lemma
from plainsay.text.words import Word, split_words, words_within

_NOVELTY = {"fresh": 0.7, "needed": 0.0, "optional": -0.5}
_NOVELTY_OF_PHRASAL_VERB = -0.3
_TAG_OF_CODE = {"v": "VERB", "n": "NOUN", "a": "ADJ", "r": "ADV"}
_WORDS_BESIDE_A_SPAN = 12
_NEEDED_BY_VIVIDNESS = (0.0, 0.8, 1.0)
_NOVEL = 0.35


@dataclass
class Targets:
    """`values` has a row for each of the passage's `words`."""

    passage: Passage = field(repr=False)
    text: str = field(init=False)
    words: list[Word] = field(init=False, repr=False)
    values: Floats = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.words = [word for sentence in self.passage for word in sentence.words]
        self.text = self.passage[0].text[self.words[0].start : self.words[-1].end]
        self.values = np.full((len(self.words), OUTPUTS), np.nan, np.float32)

    @classmethod
    def of_sentence(cls, text: str) -> "Targets":
        return cls([Sentence(text, split_words(text))])

    def within(self, start: int, end: int) -> list[int]:
        return words_within(self.words, start, end)

    def tag(self, rows: Sequence[int], tag: str) -> None:
        self.values[rows, TAG] = np.eye(len(TAGS))[TAGS.index(tag if tag in TAGS else "OTHER")]

    def outline(self, rows: Sequence[int]) -> None:
        self.values[rows, FIGURATIVE] = 1
        self.values[rows, BEGINS] = [1] + [0] * (len(rows) - 1)


def from_passage(labelled: LabelledPassage) -> Iterator[Targets]:
    """Real text in which every figure and term is labelled."""
    for passage in split_passages(labelled.text):
        targets = Targets(passage)
        targets.values[:, [FIGURATIVE, NEEDED, TERM]] = 0
        phrasal = {
            sentence.words[match.first].start
            for sentence in passage
            for match in sentence.listed
            if match.value.code == "p"
        }
        # Needed figures go last, so that their edges stand where spans overlap.
        for start, end, label in sorted(labelled.spans, key=lambda span: span.label != "optional"):
            if not (rows := targets.within(start, end)):
                continue
            if label == "term":
                targets.values[rows, TERM] = 1
                continue
            targets.outline(rows)
            targets.values[rows, NEEDED] = label != "optional"
            is_phrasal = label == "needed" and start in phrasal
            targets.values[rows, NOVELTY] = (
                _NOVELTY_OF_PHRASAL_VERB if is_phrasal else _NOVELTY[label]
            )
        yield targets


def from_idiom_use(use: IdiomUse) -> Targets:
    targets = _around(use.text, use.keywords[0][0], use.keywords[-1][1])
    rows = [row for keyword in use.keywords for row in targets.within(*keyword)]
    rows = [row for row in rows if targets.words[row].text[0].isalpha()]
    targets.values[rows, FIGURATIVE] = targets.values[rows, NEEDED] = use.figurative
    return targets


def from_checked_mark(slot: Slot, use: str) -> Targets:
    """An earlier finder's mark. `use` is needed, optional, term or literal."""
    targets = _around(slot.text, slot.start, slot.end)
    rows = targets.within(slot.start, slot.end)
    targets.values[rows, NEEDED], targets.values[rows, TERM] = use == "needed", use == "term"
    # A labeller who is shown a mark calls it an easy figure too readily.
    targets.values[rows, FIGURATIVE] = np.nan if use == "optional" else use == "needed"
    return targets


def _around(text: str, start: int, end: int) -> Targets:
    """Where only one span is known, the far ends of its sentence are left out."""
    words = split_words(text)
    inside = words_within(words, start, end)
    near = slice(max(inside[0] - _WORDS_BESIDE_A_SPAN, 0), inside[-1] + _WORDS_BESIDE_A_SPAN)
    return Targets([Sentence(text, words[near])])


def from_marked(sentence: MarkedSentence, one_word_needed: float = 1.0) -> Targets:
    """A written example. Many of their one-word figures are easy, which NaN allows for."""
    targets = Targets.of_sentence(sentence.text)
    targets.values[:, NEEDED] = 0
    for mark in sentence.marks:
        rows = targets.within(mark.start, mark.end)
        if not mark.code:
            targets.values[rows, FIGURATIVE] = 0 if len(rows) == 1 else np.nan
            continue
        targets.outline(rows)
        targets.values[rows, NEEDED] = one_word_needed if mark.code in _TAG_OF_CODE else 1
        if mark.code in _TAG_OF_CODE and len(rows) == 1:
            targets.tag(rows, _TAG_OF_CODE[mark.code])
        elif mark.code != "p":
            targets.values[rows, FIGURATIVE] = np.nan  # MIPVU counts few of a simile's words.
    return targets


def from_labelled(sentence: LabelledSentence) -> Targets:
    """Word-by-word labels. The thesaurus says which of the metaphors are needed."""
    targets = Targets.of_sentence(sentence.text)
    targets.values[:, [NEEDED, TERM]] = 0
    needed = targets.values[:, NEEDED]
    for index, span in enumerate(sentence.offsets()):
        rows = targets.within(*span)
        targets.values[rows, FIGURATIVE] = sentence.labels[index]
        tag = sentence.tags[index] if sentence.tags else None
        novelty = sentence.novelty[index] if sentence.novelty else None
        if tag:
            targets.tag(rows, tag)
        if novelty is not None:
            targets.values[rows, NOVELTY] = novelty
        if sentence.labels[index]:
            needed[rows] = _worth_explaining(sentence.tokens[index].lower(), tag, novelty)
    # The neighbours of a figure may be the rest of an idiom or a simile.
    near = np.convolve(needed != 0, np.ones(5))[2:-2] > 0
    needed[near & (needed == 0)] = np.nan
    return targets


def _worth_explaining(word: str, tag: str | None, novelty: float | None) -> float:
    if tag is None:
        return np.nan
    if tag not in _TAG_OF_CODE.values():
        return 0.0
    if novelty is not None and novelty > _NOVEL:
        return 1.0
    entry = thesaurus().get((lemma(word, tag), tag))
    return _NEEDED_BY_VIVIDNESS[entry.vividness] if entry else np.nan


def from_idiom_pair(sentence: str, version: str, figurative: bool) -> Targets:
    """Only the words that the version changes are known to belong to the idiom."""
    targets = Targets.of_sentence(sentence)
    rows = targets.within(*differing_spans(sentence, version)[0])
    if len(rows) <= 7:
        targets.values[rows, NEEDED] = figurative
        if figurative:
            targets.values[rows[1:], BEGINS] = 0
    return targets
