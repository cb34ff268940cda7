"""Step 3: the verbs that stand in the patterns' slots, and their scores (equation 6)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from plainsay.patterns.extraction import Pattern
from plainsay.patterns.preferences import FEWEST_USES, ready_made
from plainsay.search.queries import Term, Terms
from plainsay.search.searcher import Search
from plainsay.text.function_words import BE, DETERMINERS, PREPOSITIONS
from plainsay.text.inflection import forms, lemma, lemmas

_AUXILIARIES = frozenset(["be", "can", "may", "must", "ought", "shall", "will"])
_VERB_ENDINGS = ("ed", "ize", "izes", "izing", "ise", "ises", "ising", "ify", "ifies", "ifying")
_BEFORE_NOUNS = (DETERMINERS | PREPOSITIONS | BE | {"no"}) - {"this", "these", "those", "to"}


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
            if head := verb_at(hit.sentence.words, hit.start):
                verb = " ".join([head, *particles])
                candidate = found.get(verb) or found.setdefault(verb, Candidate(verb))
                candidate.score += pattern_score
                candidate.finds.append((pattern, hit.sentence.text))
    return dict(sorted(found.items(), key=lambda item: (-item[1].score, item[0])))


def verb_at(words: Sequence[str], at: int) -> str | None:
    """The lemma of the word there, if it is being used as a main verb.

    Thousands of nouns and adjectives can also be verbs, and parsing every hit would be slow. So
    such a word must be a common verb, and must not follow a word that leads into a noun.
    """
    word = words[at]
    verb = _as_verb(word)
    if verb is None or lemmas(word).keys() <= {"VERB"}:
        return verb
    before = words[at - 1] if at else ""
    if word not in (verb, *forms(verb, "VBZ")):  # A participle may describe a noun.
        return verb
    leads_to_noun = before in _BEFORE_NOUNS or lemmas(before).keys() == {"ADJ"}
    return None if leads_to_noun or ready_made().uses(verb) < FEWEST_USES else verb


@lru_cache(maxsize=100_000)
def _as_verb(word: str) -> str | None:
    """The lemma, if the word can be a main verb. One that no dictionary has goes by its ending."""
    known = lemmas(word)
    is_verb = "VERB" in known if known else word.isalpha() and word.endswith(_VERB_ENDINGS)
    verb = lemma(word, "VERB") if is_verb else None
    return None if verb in _AUXILIARIES else verb
