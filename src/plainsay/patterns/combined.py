"""The default proposer's answers, weighed by and backed with a corpus."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plainsay.errors import InputError
from plainsay.patterns.arguments import Expression, expressions
from plainsay.patterns.evidence import SHOWN, attest, clearest
from plainsay.patterns.pairs import Pair, any_noun, noun_terms, verb_lemma
from plainsay.patterns.systems import Miner
from plainsay.protocols import Proposer
from plainsay.search.searcher import Search, searcher
from plainsay.spans import Paraphrase, Slot

_POOL = 10


@dataclass(frozen=True)
class Support:
    sentences: list[str]
    similar: int
    share: float
