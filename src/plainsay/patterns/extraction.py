"""Step 1: the lexical patterns in which a verb and its noun occur (Table 1)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from plainsay.patterns.pairs import verb_terms
from plainsay.search.queries import Blank, Near, Term, Terms
from plainsay.search.searcher import Search
from plainsay.search.tokens import Sentence, is_word

# Words are in lower case, so these two cannot be taken for one.
VERB, NOUN = "M", "A"
_LENGTHS = (3, 4, 5)


class Occurrence(NamedTuple):
    """`verb` and `noun` are ranges of the sentence's words."""

    sentence: Sentence
    verb: range
    noun: range

    @property
    def verb_first(self) -> bool:
        return self.verb.start < self.noun.start

    @property
    def between(self) -> tuple[str, ...]:
        first, second = (self.verb, self.noun) if self.verb_first else (self.noun, self.verb)
        return self.sentence.words[first.stop : second.start]


@dataclass(frozen=True, slots=True)
class Pattern:
    """Lemmas around one M and one A. `words` is how the corpus most often spelled them."""

    lemmas: tuple[str, ...]
    words: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join(self.lemmas)

    def query(self, noun: Terms, particles: Terms = ()) -> Blank:
        """The pattern with the noun in A's place and a blank, then `particles`, in M's."""

        def terms(words: tuple[str, ...]) -> Terms:
            return tuple(t for word in words for t in (noun if word == NOUN else [Term.like(word)]))

        at = self.words.index(VERB)
        return Blank(terms(self.words[:at]), particles + terms(self.words[at + 1 :]))


def find_occurrences(search: Search, verb: str, noun: Terms, limit: int) -> list[Occurrence]:
    """The verb, in any form, within three words of the noun, in either order."""
    terms = verb_terms(verb)
    found = []
    for hit in search(Near(terms, noun), limit):
        spans = range(hit.start - len(terms), hit.start), range(hit.stop, hit.stop + len(noun))
        found.append(Occurrence(hit.sentence, *spans))
    for hit in search(Near(noun, terms), limit):
        spans = range(hit.stop, hit.stop + len(terms)), range(hit.start - len(noun), hit.start)
        found.append(Occurrence(hit.sentence, *spans))
    if len(terms) == 2:  # "Brush the accusations aside" gives the pattern "M the A".
        for hit in search(Near(terms[:1], noun + terms[1:]), limit):
            spans = range(hit.start - 1, hit.start), range(hit.stop, hit.stop + len(noun) + 1)
            found.append(Occurrence(hit.sentence, *spans))
    return found


def extract_patterns(occurrences: Iterable[Occurrence]) -> Counter[Pattern]:
    """Each pattern, with the number of times that it occurs."""
    spellings: dict[tuple[str, ...], Counter[tuple[str, ...]]] = {}
    for occurrence in occurrences:
        for lemmas, words in _ngrams(occurrence):
            spellings.setdefault(lemmas, Counter())[words] += 1
    return Counter(
        {
            Pattern(lemmas, max(seen, key=seen.__getitem__)): seen.total()
            for lemmas, seen in spellings.items()
        }
    )


def _ngrams(occurrence: Occurrence) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The 3- to 5-grams with one M, one A and no punctuation, as lemmas and as words."""
    sentence, verb, noun = occurrence
    lemmas, words = list(sentence.stems), list(sentence.words)
    repeats = (
        {lemmas[verb.start], lemmas[noun.stop - 1]} if len(noun) == 1 else {lemmas[verb.start]}
    )
    for span, placeholder in sorted([(verb, VERB), (noun, NOUN)], key=lambda each: -each[0].start):
        lemmas[span.start : span.stop] = words[span.start : span.stop] = [placeholder]
    first, last = sorted([lemmas.index(VERB), lemmas.index(NOUN)])
    for length in _LENGTHS:
        for start in range(max(0, last + 1 - length), min(first, len(words) - length) + 1):
            gram = tuple(lemmas[start : start + length])
            if all(map(is_word, gram)) and repeats.isdisjoint(gram):
                yield gram, tuple(words[start : start + length])
