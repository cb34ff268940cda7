"""The three structured queries, and what it means for a sentence to match each.

A back end may return near misses. These `spans` methods have the last word for all of them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from plainsay.search.tokens import Sentence, is_word, stem

MOST_BETWEEN = 3
_SNIPPET_REACH = 10


@dataclass(frozen=True, slots=True)
class Term:
    """One position in a query. An index looks up `stems`, and a web engine `spellings`.

    With `forms`, only those very words match. Without, any word with one of the stems does.
    """

    stems: tuple[str, ...]
    forms: frozenset[str] | None
    spellings: tuple[str, ...] = field(compare=False)

    @classmethod
    def one_of(cls, words: Iterable[str]) -> "Term":
        spellings = tuple(dict.fromkeys(words))
        return cls(tuple(sorted(set(map(stem, spellings)))), frozenset(spellings), spellings)

    @classmethod
    def like(cls, word: str) -> "Term":
        return cls((stem(word),), None, (word,))

    def fits(self, sentence: Sentence, at: int) -> bool:
        if not 0 <= at < len(sentence.words) or sentence.stems[at] not in self.stems:
            return False
        return self.forms is None or sentence.words[at] in self.forms


Terms = tuple[Term, ...]
# Adjacent positions. None stands for any one word.
Phrase = tuple[Term | None, ...]


def starts(terms: Terms, sentence: Sentence) -> list[int]:
    """Where the terms stand side by side."""
    stems = terms[-1].stems
    found = [at for at, each in enumerate(sentence.stems, 1 - len(terms)) if each in stems]
    for offset, term in enumerate(terms):
        found = [at for at in found if term.fits(sentence, at + offset)]
    return found


def spellings(phrase: Phrase) -> Iterator[str]:
    """Each way to write the phrase, with a star for an unknown word."""
    return map(" ".join, product(*(term.spellings if term else ("*",) for term in phrase)))


@dataclass(frozen=True, slots=True)
class Near:
    """`first`, then up to three words, then `second`."""

    first: Terms
    second: Terms

    def phrases(self) -> list[Phrase]:
        return [(*self.first, *[None] * gap, *self.second) for gap in range(MOST_BETWEEN + 1)]

    def spans(self, sentence: Sentence) -> list[tuple[int, int]]:
        """The range of the words between, for each match."""
        seconds = starts(self.second, sentence)
        ends = [at + len(self.first) for at in starts(self.first, sentence)]
        return [
            (end, second)
            for end, second in product(ends, seconds)
            if 0 <= second - end <= MOST_BETWEEN and all(map(is_word, sentence.words[end:second]))
        ]


@dataclass(frozen=True, slots=True)
class Blank:
    """`before`, then exactly one unknown word, then `after`. One side may be empty."""

    before: Terms
    after: Terms

    def phrases(self) -> list[Phrase]:
        return [(*self.before, None, *self.after)]

    def spans(self, sentence: Sentence) -> list[tuple[int, int]]:
        """The range of the unknown word, for each match."""
        sides = []
        if self.before:
            sides.append({at + len(self.before) for at in starts(self.before, sentence)})
        if self.after:
            sides.append({at - 1 for at in starts(self.after, sentence)})
        return [
            (at, at + 1)
            for at in sorted(set.intersection(*sides))
            if 0 <= at < len(sentence.words) and is_word(sentence.words[at])
        ]


@dataclass(frozen=True, slots=True)
class Contexts:
    """Every one of `parts`, anywhere in the sentence.

    With `snippets`, a context is what a search engine shows: the words around each part. On the
    web those may run over several sentences.
    """

    parts: tuple[Terms, ...]
    snippets: bool = False

    def spans(self, sentence: Sentence) -> list[tuple[int, int]]:
        """The whole sentence if it matches, or the pieces of its snippet, which do not overlap."""
        found = [starts(part, sentence)[:1] for part in self.parts]
        if not all(found):
            return []
        length = len(sentence.words)
        if not self.snippets:
            return [(0, length)]
        pieces, done = [], 0
        for [at] in sorted(found):
            start, done = max(done, at - _SNIPPET_REACH), min(length, at + _SNIPPET_REACH + 1)
            pieces.append((start, done))
        return pieces


Query = Near | Blank | Contexts


def clauses(query: Query) -> list[list[Phrase]]:
    """What an index must find: from each list, at least one phrase. None starts or ends open."""
    if isinstance(query, Contexts):
        return [[part] for part in query.parts]
    return [[_trim(phrase) for phrase in query.phrases()]]


def _trim(phrase: Phrase) -> Phrase:
    known = [at for at, term in enumerate(phrase) if term]
    return phrase[known[0] : known[-1] + 1]
