"""Finding listed phrases in a sentence, whatever their inflection."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from plainsay.text.inflection import lemmas
from plainsay.text.words import Word, split_words

T = TypeVar("T")
OWNER, OBJECT, SELF = "one's", "someone", "oneself"
_POSSESSIVES = frozenset(["my", "your", "his", "her", "its", "our", "their"])
_LONGEST_SLOT = 4


@dataclass(frozen=True)
class PhraseMatch(Generic[T]):
    """`words[first:stop]` is `phrase`. `fillers` holds the word range in each of its slots."""

    first: int
    stop: int
    phrase: tuple[str, ...]
    value: T
    fillers: dict[str, tuple[int, int]]


def phrase_parts(phrase: str) -> tuple[str, ...]:
    """A phrase's lower-case words, with `one's` and `someone's` as one slot."""
    if phrase.replace(" ", "").isalpha():
        return tuple(phrase.lower().split())
    joined = " ".join(word.text.lower() for word in split_words(phrase))
    return tuple(joined.replace("someone 's", OWNER).replace("one 's", OWNER).split())


class PhraseTable(Generic[T]):
    """In a phrase, `one's` is any possessive, `oneself` any reflexive, `someone` any object."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._by_first_word: dict[str, list[tuple[tuple[str, ...], T]]] = defaultdict(list)
        for phrase, value in entries:
            if parts := phrase_parts(phrase):
                self._by_first_word[parts[0]].append((parts, value))

    def matches(self, words: Sequence[Word]) -> list[PhraseMatch[T]]:
        """Every match, longest phrase first."""
        if not self._by_first_word:
            return []
        texts = [word.text.lower() for word in words]
        readings = [_readings(text) for text in texts]
        found = []
        for first, reading in enumerate(readings):
            for key in sorted(reading & self._by_first_word.keys()):
                for parts, value in self._by_first_word[key]:
                    fillers: dict[str, tuple[int, int]] = {}
                    if stop := _match(parts, texts, readings, first, fillers):
                        found.append(PhraseMatch(first, stop, parts, value, fillers))
        return sorted(found, key=lambda match: -len(match.phrase))


def _readings(text: str) -> set[str]:
    if text in ("a", "an"):
        return {"a", "an"}
    known = [base for bases in lemmas(text).values() for base in bases]
    return {text, *(known or [text.removesuffix("s")])}


def _match(
    parts: Sequence[str],
    texts: list[str],
    readings: list[set[str]],
    at: int,
    fillers: dict[str, tuple[int, int]],
) -> int:
    """Where the phrase ends if it starts at `at`, or else 0."""
    if not parts:
        return at
    part = parts[0]
    if part not in (OWNER, OBJECT, SELF):
        fits = at < len(texts) and part in readings[at]
        return _match(parts[1:], texts, readings, at + 1, fillers) if fits else 0
    for stop in range(at + 1, min(at + _LONGEST_SLOT, len(texts)) + 1):
        last = texts[stop - 1]
        if part == OWNER:
            fits = last == "'s" or (stop == at + 1 and last in _POSSESSIVES)
        elif part == SELF:
            fits = stop == at + 1 and last.endswith(("self", "selves"))
        else:
            fits = last[0].isalnum()
        if fits and (end := _match(parts[1:], texts, readings, stop, fillers)):
            fillers[part] = at, stop
            return end
        if not last[0].isalnum():
            break
    return 0
