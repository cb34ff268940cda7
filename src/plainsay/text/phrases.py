"""Finding listed phrases in a sentence, in the forms that they take in real text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Generic, TypeVar

from plainsay.text.function_words import ARTICLES, BE, DETERMINERS, FUNCTION_WORDS, POSSESSIVES
from plainsay.text.inflection import lemmas, possible_lemmas
from plainsay.text.words import Word, split_words

T = TypeVar("T")
OWNER, OBJECT, SELF = "one's", "someone", "oneself"
# Stands for "was", "has been" and the like, in the passive form of a phrase.
PASSIVE = "<be>"
_SLOTS = (OWNER, OBJECT, SELF, PASSIVE)
_SAME_PART = {"an": "a", "something": OBJECT, "somebody": OBJECT, "someone's": OWNER}
_SPLIT_OWNER = re.compile(r"\b(?:some)?one 's")
_LONGEST_SLOT = 4
_OTHER_DETERMINERS = DETERMINERS | {"some", "no", "another", "that"}
_AUXILIARIES = BE | {"has", "have", "had", "will", "not", "n't", "get", "got", "gets"}
_DEGREE_WORDS = frozenset(["very", "so", "all", "any", "some", "no", "such"])
_CLAUSE_WORDS = BE | {"and", "or", "but", "to", "if", "when", "which", "who", "in", "on", "at"}
# A node maps a phrase's next part to the next node, and `_END` to the phrases that end there.
_Node = dict[str, Any]
_END = ""


@dataclass(frozen=True)
class PhraseMatch(Generic[T]):
    """`words[first:stop]` is `phrase`. `fillers` holds the word range in each of its slots.

    It is `varied` if a word was put in, or a determiner changed.
    """

    first: int
    stop: int
    phrase: tuple[str, ...]
    value: T
    fillers: dict[str, tuple[int, int]] = field(default_factory=dict)
    varied: bool = False

    def own_words(self) -> list[int]:
        """The places of the words that are not in a slot."""
        filled = {at for span in self.fillers.values() for at in range(*span)}
        return [at for at in range(self.first, self.stop) if at not in filled]


def phrase_parts(phrase: str) -> tuple[str, ...]:
    """A phrase's lower-case words and slots. A hyphen is the same as a space."""
    spaced = phrase.lower().replace("-", " ")
    if not f" {spaced}".replace(f" {OWNER}", "").replace(" ", "").isalpha():
        spaced = " ".join(word.text for word in split_words(spaced) if word.text != ",")
        spaced = _SPLIT_OWNER.sub(OWNER, spaced)
    parts = spaced.split()
    # A first or last "something" is only a word, as nothing would say how far its slot goes.
    first = int(parts[:1] == ["something"] and len(parts) > 1)
    return (*parts[:first], *[_SAME_PART.get(part, part) for part in parts[first:-1]], *parts[-1:])


class PhraseTable(Generic[T]):
    """In a phrase, `one's` is any possessive, `oneself` any reflexive, `someone` any object.

    A `loose` table also lets a longer phrase take a word or two more, or another determiner.
    """

    def __init__(self, entries: Iterable[tuple[str, T]] = (), *, loose: bool = False) -> None:
        self._root: _Node = {}
        self._loose = loose
        for phrase, value in entries:
            self.add(phrase_parts(phrase), value)

    def add(self, parts: tuple[str, ...], value: T) -> None:
        node = self._root
        for part in parts:
            node = node.setdefault(part, {})
        if parts:
            node.setdefault(_END, []).append((parts, value))

    def matches(self, words: Sequence[Word]) -> list[PhraseMatch[T]]:
        """Every match, longest phrase first, and exact ones before varied ones."""
        texts = [word.text.lower() for word in words]
        found: list[PhraseMatch[T]] = []
        for first, text in enumerate(texts):
            for node in _after_word(self._root, text):
                self._walk(node, texts, first, first + 1, {}, False, found)
            stop = first + 2 if texts[first + 1 : first + 2] == ["'s"] else first + 1
            if (text in POSSESSIVES or stop > first + 1) and OWNER in self._root:
                owner = {OWNER: (first, stop)}
                self._walk(self._root[OWNER], texts, first, stop, owner, False, found)
        return sorted(found, key=lambda match: (-len(match.phrase), match.varied, match.stop))

    def _walk(
        self,
        node: _Node,
        texts: list[str],
        first: int,
        at: int,
        fillers: dict[str, tuple[int, int]],
        varied: bool,
        found: list[PhraseMatch[T]],
    ) -> None:
        for parts, value in node.get(_END, ()):
            if not varied or _can_vary(parts):
                found.append(PhraseMatch(first, at, parts, value, fillers, varied))
        if at == len(texts) or (len(node) == 1 and _END in node):
            return
        if texts[at] in ",-\"'" and at + 1 < len(texts):  # "hook, line and sinker"
            for following in _after_word(node, texts[at + 1]):
                self._walk(following, texts, first, at + 2, fillers, True, found)
            return
        for following in _after_word(node, texts[at]):
            self._walk(following, texts, first, at + 1, fillers, varied, found)
        for slot in _SLOTS:
            for stop in _slot_ends(slot, texts, at) if slot in node else ():
                filled = fillers | {slot: (at, stop)}
                self._walk(node[slot], texts, first, stop, filled, varied, found)
        if self._loose and not varied:
            for following, stop in _variations(node, texts, first, at):
                self._walk(following, texts, first, stop, fillers, True, found)


def _can_vary(parts: tuple[str, ...]) -> bool:
    """With a word between them, "take" and "off" are not a phrase. "Take" and "place" may be."""
    own = sum(part not in FUNCTION_WORDS and part not in _SLOTS for part in parts)
    return own > 1 or len(parts) > 2


@lru_cache(maxsize=100_000)
def readings(text: str) -> tuple[str, ...]:
    """The parts of a phrase that a lower-case word can be."""
    bases = (base for each in possible_lemmas(text).values() for base in each)
    return tuple(dict.fromkeys(["a" if text == "an" else text, *bases]))


def _after_word(node: _Node, text: str) -> list[_Node]:
    """The nodes that a word leads to. Each part of a hyphenated word is a step."""
    if "-" not in text:
        return [node[reading] for reading in readings(text) if reading in node]
    nodes = [node]
    for part in text.split("-"):
        nodes = [each[key] for each in nodes for key in readings(part) if key and key in each]
    return nodes


def _variations(node: _Node, texts: list[str], first: int, at: int) -> Iterator[tuple[_Node, int]]:
    text = texts[at]
    if text in _OTHER_DETERMINERS:
        yield from ((node[article], at + 1) for article in ARTICLES - {text} if article in node)
    # "Rock the coalition boat" is the idiom, but "on the kitchen table" is not.
    takes_any = texts[at - 1] in DETERMINERS and texts[first] not in FUNCTION_WORDS
    for stop in range(at + 1, min(at + 2 + takes_any, len(texts))):
        added = texts[stop - 1]
        if not _can_modify(added) and not (takes_any and _is_content(added)):
            return
        yield from ((following, stop + 1) for following in _after_word(node, texts[stop]))


def _is_content(text: str) -> bool:
    return text[0].isalpha() and text not in FUNCTION_WORDS


@lru_cache(maxsize=100_000)
def _can_modify(text: str) -> bool:
    is_modifier = "-" in text or not lemmas(text).keys().isdisjoint(("ADJ", "ADV"))
    return text in _DEGREE_WORDS or (is_modifier and text not in FUNCTION_WORDS)


def _slot_ends(slot: str, texts: list[str], at: int) -> Iterator[int]:
    for stop in range(at + 1, min(at + _LONGEST_SLOT, len(texts)) + 1):
        last = texts[stop - 1]
        if slot == PASSIVE:
            if last not in _AUXILIARIES and not (stop > at + 1 and "ADV" in lemmas(last)):
                return
            yield stop
        elif slot == SELF:
            if last.endswith(("self", "selves")):
                yield stop
            return
        elif slot == OWNER and (last in ("'s", "'") if stop > at + 1 else last in POSSESSIVES):
            yield stop
        elif last in _CLAUSE_WORDS or not last[-1].isalnum():
            return
        elif slot == OBJECT and last not in ARTICLES:
            yield stop
