"""Step 1: the lexical patterns in which a verb and its noun occur (Table 1)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, product, takewhile
from typing import NamedTuple

from plainsay.patterns.pairs import verb_terms
from plainsay.search.queries import Blank, Near, Term, Terms
from plainsay.search.searcher import Search
from plainsay.search.tokens import Sentence, is_word

# Words are in lower case, so these two cannot be taken for one.
VERB, NOUN = "M", "A"
_SHORTEST, _LONGEST = 3, 5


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


class Pattern(NamedTuple):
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
    spelled = Counter(chain.from_iterable(map(_ngrams, occurrences)))
    commonest: dict[tuple[str, ...], Pattern] = {}
    patterns: Counter[Pattern] = Counter()
    for pattern, count in spelled.most_common():
        patterns[commonest.setdefault(pattern.lemmas, pattern)] += count
    return patterns


def _ngrams(occurrence: Occurrence) -> Iterator[Pattern]:
    """The 3- to 5-grams with one M, one A and no punctuation."""
    sentence, verb, noun = occurrence
    first, second = (verb, noun) if occurrence.verb_first else (noun, verb)
    opening, closing = (VERB, NOUN) if occurrence.verb_first else (NOUN, VERB)
    # A second mention of either word would be a second M or A.
    mentions = sentence.stems[verb.start], sentence.stems[noun.start]

    def usable(at: int) -> bool:
        inside = 0 <= at < len(sentence.words)
        return inside and is_word(sentence.words[at]) and sentence.stems[at] not in mentions

    def gram(tokens: tuple[str, ...], left: int, right: int) -> tuple[str, ...]:
        before, between = (
            tokens[first.start - left : first.start],
            tokens[first.stop : second.start],
        )
        return *before, opening, *between, closing, *tokens[second.stop : second.stop + right]

    if not all(map(usable, range(first.stop, second.start))):
        return
    core = second.start - first.stop + 2
    most_left = len(list(takewhile(usable, range(first.start - 1, first.start - _LONGEST, -1))))
    most_right = len(list(takewhile(usable, range(second.stop, second.stop + _LONGEST))))
    for left, right in product(range(most_left + 1), range(most_right + 1)):
        if _SHORTEST <= left + core + right <= _LONGEST:
            yield Pattern(gram(sentence.stems, left, right), gram(sentence.words, left, right))
