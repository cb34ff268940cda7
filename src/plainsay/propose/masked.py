"""The masked language model's view of a slot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.propose.encoding import SlotEncoder
from plainsay.protocols import Slot

_LIKELIEST = 30
_UNKNOWN = -16.0


@dataclass(frozen=True)
class Guesses:
    """`likeliest` maps the best single tokens, as words, to their probabilities."""

    model: "MaskedModel"
    log_probabilities: Floats
    likeliest: dict[str, float]

    def of_first_token(self, answer: str) -> float:
        column = self.model.spelling(answer)[0]
        return _UNKNOWN if column is None else max(float(self.log_probabilities[column]), _UNKNOWN)

    def token_count(self, answer: str) -> int:
        return self.model.spelling(answer)[1]


class MaskedModel:
    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        self._network = runtime.load(adapter)
        self._encoder = SlotEncoder(self._network.tokenizer)
        self._vocabulary: list[int] = adapter.tensors()["vocabulary"].tolist()
        self._columns = {token: column for column, token in enumerate(self._vocabulary)}
        self.spelling = lru_cache(maxsize=100_000)(self._spelling)

    def _spelling(self, answer: str) -> tuple[int | None, int]:
        tokens = self._encoder.tokens(answer)
        return self._columns.get(tokens[0]), len(tokens)

    def guess(self, slots: Sequence[Slot]) -> list[Guesses]:
        encoded = [self._encoder.encode(s.before, s.target, s.after) for s in slots]
        outputs = self._network.run([ids for ids, _ in encoded], [[mask] for _, mask in encoded])
        return [self._guesses(logits) for (logits,) in outputs]

    def _guesses(self, logits: Floats) -> Guesses:
        shifted = logits - logits.max()
        log_probabilities = shifted - np.log(np.exp(shifted).sum())
        best = np.argpartition(-shifted, _LIKELIEST)[:_LIKELIEST]
        word = self._network.tokenizer.decode
        likeliest = {
            word([self._vocabulary[column]]).strip(): float(np.exp(log_probabilities[column]))
            for column in best[np.argsort(-shifted[best])]
        }
        return Guesses(self, log_probabilities, likeliest)
