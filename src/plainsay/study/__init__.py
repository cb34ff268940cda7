"""Studies of a corpus: concordances, comparisons of groups, and agreement between annotators."""

from plainsay.study.agreement import Agreement, agree
from plainsay.study.comparison import Comparison, compare
from plainsay.study.concordance import concordance
from plainsay.study.corpus import Corpus
from plainsay.study.inception import inception_archive

__all__ = [
    "Agreement",
    "Comparison",
    "Corpus",
    "agree",
    "compare",
    "concordance",
    "inception_archive",
]
