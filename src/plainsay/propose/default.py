"""The default proposer: the masked language model and the word lists, ranked together."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from plainsay.models.adapter import Adapter
from plainsay.models.loading import Runtime
from plainsay.models.network import apply_head
from plainsay.propose.masked import Guesses, MaskedModel
from plainsay.propose.memory import Memory
from plainsay.propose.phrases import is_predicate, join_phrasal_verb, phrase_candidates
from plainsay.propose.words import word_candidates
from plainsay.protocols import Slot
from plainsay.results import Paraphrase
from plainsay.text.inflection import match_case
from plainsay.text.words import first_words, split_words

_SLOTS_AT_ONCE = 512


def is_single_word(slot: Slot) -> bool:
    """A bare predicate ("life is hell") wants a property, as "life is a hell" does."""
    if len(split_words(slot.target)) > 1:
        return False
    ends_clause = not first_words(slot.after, 1).strip()[:1].isalnum()
    return not (slot.kind == "noun" and ends_clause and is_predicate(slot))


class MaskedProposer:
    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        self._model = MaskedModel(adapter, runtime)
        tensors = adapter.tensors()
        self._memory = Memory(tensors["memory"])
        self._weights = tensors["ranker"][None]

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        proposals = []
        for at in range(0, len(slots), _SLOTS_AT_ONCE):
            part = [join_phrasal_verb(slot) for slot in slots[at : at + _SLOTS_AT_ONCE]]
            guessed = self._model.guess([slot for slot, _ in part])
            for (slot, thing), guesses in zip(part, guessed, strict=True):
                best = Counter(self._shares(slot, guesses)).most_common(top)
                proposals.append(
                    [
                        Paraphrase(match_case(text, slot.target) + thing, share)
                        for text, share in best
                    ]
                )
        return proposals

    def _shares(self, slot: Slot, guesses: Guesses) -> dict[str, float]:
        if not is_single_word(slot):
            priors = phrase_candidates(slot, guesses)
            total = max(sum(priors.values()), 1.0)
            return {text: prior / total for text, prior in priors.items()}
        words, features = word_candidates(slot, guesses, self._memory)
        if not words:
            return {}
        scores = apply_head(features, self._weights)[:, 0]
        weights = np.exp(scores - scores.max())
        return dict(zip(words, (weights / weights.sum()).tolist(), strict=True))
