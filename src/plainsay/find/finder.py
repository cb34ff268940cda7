"""Scoring every word of a sentence with the finder's network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plainsay.find.encoding import METAPHOR, NOVELTY, TAG, TAGS, WordEncoder
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.models.network import apply_head, sigmoid
from plainsay.results import Kind, Metaphor
from plainsay.text.words import Word

KIND_OF_TAG: dict[str, Kind] = {"VERB": "verb", "NOUN": "noun", "ADJ": "adjective", "ADV": "adverb"}
# A long sentence is read in overlapping windows, each trusted away from its edges.
_WINDOW, _MARGIN = 192, 32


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


class NetworkFinder:
    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        self._network = runtime.load(adapter)
        self._encoder = WordEncoder(self._network.tokenizer)
        tensors = adapter.tensors()
        self._weight, self._bias = tensors["head.weight"], tensors["head.bias"]
        self.metaphor_threshold: float = adapter.settings["metaphor_threshold"]
        self.figure_threshold: float = adapter.settings["figure_threshold"]

    def score(self, sentences: Sequence[tuple[str, list[Word]]]) -> list[ScoredSentence]:
        encoded = [self._encoder.encode(words) for _, words in sentences]
        windows = [_windows(each.ids) for each in encoded]
        outputs = iter(
            self._network.run(
                [ids for each in windows for ids, _ in each],
                [picks for each in windows for _, picks in each],
                lambda states: apply_head(states, self._weight) + self._bias,
            )
        )
        scored = []
        for (text, words), each, parts in zip(sentences, encoded, windows, strict=True):
            tokens = np.concatenate([next(outputs) for _ in parts])
            firsts, lasts = np.array(each.firsts) - 1, np.array(each.lasts) - 1
            scored.append(ScoredSentence(text, words, (tokens[firsts] + tokens[lasts]) / 2))
        return scored

    def all_words(self, sentence: ScoredSentence) -> list[Metaphor]:
        """Every metaphor-related word, as MIPVU defines them."""
        scores = sigmoid(sentence.outputs[:, METAPHOR])
        return [
            sentence.metaphor(i, i + 1, scores[i], KIND_OF_TAG.get(sentence.tag(i), "word"))
            for i in np.flatnonzero(scores >= self.metaphor_threshold).tolist()
            if sentence.words[i].text[-1].isalnum()
        ]


def _windows(ids: list[int]) -> list[tuple[list[int], range]]:
    """Each window's ids and the positions to keep from it. Together they cover every token."""
    opening, *body, closing = ids
    windows = []
    for start in range(0, len(body), _WINDOW):
        left = min(start, _MARGIN)
        shown = body[start - left : start + _WINDOW + _MARGIN]
        kept = range(1 + left, 1 + min(left + _WINDOW, len(shown)))
        windows.append(([opening, *shown, closing], kept))
    return windows
