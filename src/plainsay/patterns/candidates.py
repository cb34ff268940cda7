"""Step 3: the verbs that stand in the patterns' slots, and their scores (equation 6)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from plainsay.patterns.extraction import Pattern
from plainsay.search.queries import Term, Terms
from plainsay.search.searcher import Search
from plainsay.text.inflection import lemma, lemmas

_AUXILIARIES = frozenset(["be", "can", "may", "must", "ought", "shall", "will"])
_VERB_ENDINGS = ("ed", "ize", "izes", "izing", "ise", "ises", "ising", "ify", "ifies", "ifying")


@dataclass
class Candidate:
    """`finds` has an entry each time that a pattern extracted the verb from a sentence."""

    verb: str
    score: float = 0.0
    finds: list[tuple[Pattern, str]] = field(default_factory=list)

    @property
    def extractions(self) -> Counter[Pattern]:
        """Ext(P, c) for each pattern P."""
        return Counter(pattern for pattern, _ in self.finds)

    @property
    def sentences(self) -> list[str]:
        return list(dict.fromkeys(sentence for _, sentence in self.finds))


def extract_candidates(
    search: Search,
    patterns: Mapping[Pattern, float],
    noun: Terms,
    limit: int,
    particles: tuple[str, ...] = (),
) -> dict[str, Candidate]:
    """Candidates by lemma, best first. With `particles`, only verbs that take them are found."""
    found: dict[str, Candidate] = {}
    after_verb = tuple(Term.one_of([each]) for each in particles)
    for pattern, pattern_score in patterns.items():
        for hit in search(pattern.query(noun, after_verb), limit):
            if head := _as_verb(hit.sentence.words[hit.start]):
                verb = " ".join([head, *particles])
                candidate = found.get(verb) or found.setdefault(verb, Candidate(verb))
                candidate.score += pattern_score
                candidate.finds.append((pattern, hit.sentence.text))
    return dict(sorted(found.items(), key=lambda item: (-item[1].score, item[0])))


@lru_cache(maxsize=100_000)
def _as_verb(word: str) -> str | None:
    """The lemma, if the word can be a main verb. One that no dictionary has goes by its ending."""
    known = lemmas(word)
    is_verb = "VERB" in known if known else word.isalpha() and word.endswith(_VERB_ENDINGS)
    verb = lemma(word, "VERB") if is_verb else None
    return None if verb in _AUXILIARIES else verb
