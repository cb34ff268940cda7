"""Scoring every word of a passage with the finder's network."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, tee
from typing import TypeVar

import numpy as np

from plainsay.find.encoding import NOVELTY, OUTPUTS, TAG, TAGS, TERM, Encoded, WordEncoder
from plainsay.find.passages import Passage, Sentence
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.models.memory import Recall
from plainsay.models.network import Work, apply_head
from plainsay.results import Kind, Metaphor

KIND_OF_TAG: dict[str, Kind] = {"VERB": "verb", "NOUN": "noun", "ADJ": "adjective", "ADV": "adverb"}
# A long sentence is read in overlapping windows, each trusted away from its edges.
_WINDOW, _MARGIN = 192, 32
_NEVER = -20.0
_PASSAGES_A_WORK, _PASSAGES_A_RECALL = 48, 1024
T = TypeVar("T")
_Window = tuple[list[int], list[int], range]


@dataclass(frozen=True)
class ScoredSentence:
    """`outputs` has a row for each of the sentence's words."""

    sentence: Sentence
    outputs: Floats

    def tag(self, index: int) -> str:
        return TAGS[self.outputs[index, TAG].argmax()]

    def metaphor(self, first: int, stop: int, score: float, kind: Kind, lemma: str) -> Metaphor:
        start, end = self.sentence.words[first].start, self.sentence.words[stop - 1].end
        novelty = round(float(self.outputs[first:stop, NOVELTY].max().clip(-1, 1)), 3)
        text = self.sentence.text[start:end]
        return Metaphor(start, end, text, round(float(score), 3), novelty, kind, lemma=lemma)


def read_head(tensors: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """The head's weight and bias. Model folders 1 and 2 have no output for terms."""
    weight, bias = tensors["head.weight"][:OUTPUTS].copy(), tensors["head.bias"][:OUTPUTS].copy()
    if "hints" not in tensors:
        weight[TERM], bias[TERM] = 0, _NEVER
    return weight, bias


class WordScorer:
    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        self._network = runtime.load(adapter)
        self._encoder = WordEncoder(self._network.tokenizer)
        tensors = adapter.tensors()
        self._weight, self._bias = read_head(tensors)
        self._hints = tensors.get("hints")

    def score(self, passages: Iterable[Passage]) -> Iterator[list[ScoredSentence]]:
        """Lazy, so that the passages are made and used while the network reads others."""
        if self._hints is not None:
            return self._score(passages)
        # A finder with no hints learnt from single sentences, and does best on those.
        passages, again = tee(passages)
        alone = self._score([each] for passage in passages for each in passage)
        return ([next(alone)[0] for _ in passage] for passage in again)

    def _score(self, passages: Iterable[Passage]) -> Iterator[list[ScoredSentence]]:
        hinted = self._hints is not None
        encoded = ((passage, self._encoder.encode(passage, hinted)) for passage in passages)
        asked, again = tee((passage, each, list(_windows(each))) for passage, each in encoded)
        outputs = self._network.run_ahead(
            map(self._work, _chunks((windows for *_, windows in asked), _PASSAGES_A_WORK)),
            lambda states: apply_head(states, self._weight) + self._bias,
        )
        for passage, each, windows in again:
            tokens = np.concatenate([next(outputs) for _ in windows])
            rows = (tokens[np.array(each.firsts) - 1] + tokens[np.array(each.lasts) - 1]) / 2
            yield _by_sentence(passage, rows)

    def _work(self, chunk: list[list[_Window]]) -> Work:
        ids, hints, picks = zip(*chain(*chunk), strict=True)
        return Work(ids, picks, None if self._hints is None else (self._hints, hints))


class RememberingScorer(WordScorer):
    """Keeps the words' own scores. What a whole document adds to them is worked out afresh."""

    def __init__(self, adapter: Adapter, runtime: Runtime, recall: Recall) -> None:
        super().__init__(adapter, runtime)
        self._recall = recall

    def score(self, passages: Iterable[Passage]) -> Iterator[list[ScoredSentence]]:
        def work(new: list[Passage]) -> Iterator[bytes]:
            for scored in WordScorer.score(self, new):
                yield np.concatenate([each.outputs for each in scored], dtype="<f4").tobytes()

        for chunk in _chunks(passages, _PASSAGES_A_RECALL):
            stored = self._recall.answers(chunk, _as_written, work)
            for passage, rows in zip(chunk, stored, strict=True):
                yield _by_sentence(passage, np.frombuffer(rows, "<f4").reshape(-1, OUTPUTS).copy())


def _chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def _as_written(passage: Passage) -> list[tuple[str, int]]:
    return [(s.text[s.words[0].start : s.words[-1].end], len(s.words)) for s in passage]


def _by_sentence(passage: Passage, rows: Floats) -> list[ScoredSentence]:
    ends = np.cumsum([len(sentence.words) for sentence in passage])
    return list(map(ScoredSentence, passage, np.split(rows, ends[:-1])))


def _windows(encoded: Encoded) -> Iterator[_Window]:
    """Each window's ids, hints and the positions to keep. Together they cover every token."""
    opening, *body, closing = encoded.ids
    for start in range(0, len(body), _WINDOW):
        left = min(start, _MARGIN)
        shown = slice(start - left, min(start + _WINDOW + _MARGIN, len(body)))
        kept = range(1 + left, 1 + min(left + _WINDOW, shown.stop - shown.start))
        yield [opening, *body[shown], closing], [0, *encoded.hints[1:][shown], 0], kept
