"""Scoring every word of a sentence with the finder's network."""

from collections.abc import Sequence

import numpy as np

from plainsay.find.encoding import FIGURE, METAPHOR, WordEncoder
from plainsay.find.figures import KIND_OF_TAG, ScoredSentence, find_figures
from plainsay.models.adapter import Adapter
from plainsay.models.loading import Runtime
from plainsay.models.network import apply_head, sigmoid
from plainsay.protocols import Slot
from plainsay.results import Metaphor
from plainsay.text.language import is_foreign_sentence
from plainsay.text.sentences import split_sentences
from plainsay.text.words import Word, split_words

# A long sentence is read in overlapping windows, each trusted away from its edges.
_WINDOW, _MARGIN = 192, 32
_SENTENCES_AT_ONCE = 2048


class NetworkFinder:
    """The default `Finder`.

    Args:
        adapter: The trained model.
        runtime: Where it runs.
    """

    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        self._network = runtime.load(adapter)
        self._encoder = WordEncoder(self._network.tokenizer)
        tensors = adapter.tensors()
        self._weight, self._bias = tensors["head.weight"], tensors["head.bias"]
        self.metaphor_threshold: float = adapter.settings["metaphor_threshold"]
        self.figure_threshold: float = adapter.settings["figure_threshold"]

    def find(self, texts: Sequence[str], all_words: bool) -> list[list[Metaphor]]:
        spans = [
            (number, span)
            for number, text in enumerate(texts)
            for span in split_sentences(text)
            if not is_foreign_sentence(text[span[0] : span[1]])
        ]
        found: list[list[Metaphor]] = [[] for _ in texts]
        for at in range(0, len(spans), _SENTENCES_AT_ONCE):
            part = spans[at : at + _SENTENCES_AT_ONCE]
            scored = self.score([(texts[n], split_words(texts[n], *span)) for n, span in part])
            for (number, _), sentence in zip(part, scored, strict=True):
                found[number] += (
                    self.all_words(sentence)
                    if all_words
                    else find_figures(sentence, self.figure_threshold)
                )
        return found

    def rate(self, slots: Sequence[Slot]) -> list[Metaphor]:
        rated = []
        scored = self.score([(slot.text, split_words(slot.text)) for slot in slots])
        for slot, sentence in zip(slots, scored, strict=True):
            rows = [
                i for i, w in enumerate(sentence.words) if w.start < slot.end and w.end > slot.start
            ]
            score = sigmoid(sentence.outputs[rows][:, [METAPHOR, FIGURE]].max())
            kind = (
                KIND_OF_TAG.get(sentence.tag(rows[0]), "word") if len(rows) == 1 else "multi-word"
            )
            rated.append(sentence.metaphor(rows[0], rows[-1] + 1, score, kind))
        return rated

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
