"""Recognising a field's terms from the whole document, as well as from each sentence."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from plainsay.find.encoding import TERM
from plainsay.find.scoring import ScoredSentence
from plainsay.models.adapter import Floats
from plainsay.models.network import sigmoid

# Below this, a word is no term here, whatever it is elsewhere.
_POSSIBLE = 0.05


def term_scores(document: Sequence[ScoredSentence]) -> list[Floats]:
    """For each word, the chance that it is a term. A document mostly keeps a word to one sense,
    so a word that is clearly a term in some places is taken for one where it is less clear.
    """
    own = [sigmoid(scored.outputs[:, TERM]) for scored in document]
    uses: dict[str, list[tuple[Floats, int]]] = defaultdict(list)
    for scored, scores in zip(document, own, strict=True):
        for at in np.flatnonzero(scores > _POSSIBLE).tolist():
            uses[scored.sentence.words[at].text.lower().removesuffix("s")].append((scores, at))
    for places in uses.values():
        usual = np.mean([scores[at] for scores, at in places])
        for scores, at in places:
            scores[at] = max(scores[at], usual)
    return own
