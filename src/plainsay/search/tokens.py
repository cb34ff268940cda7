"""The one way in which sentences are cut, split and normalised for every back end."""

import hashlib
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from plainsay.text.inflection import lemmas
from plainsay.text.sentences import split_sentences
from plainsay.text.words import plain

# Raise this whenever tokens, stems or ids change: indexes built before would miss matches.
INDEX_FORMAT = 1
_LONGEST_SENTENCE = 1000
_LONGEST_WORD = 40
# `split_words` also keeps offsets and parts clitics, which an index would only pay for.
_TOKEN = re.compile(r"\w+(?:[-']\w+)*|\S")


class Sentence(NamedTuple):
    """`words` are in lower case and include punctuation. `stems` has one entry for each."""

    text: str
    words: tuple[str, ...]
    stems: tuple[str, ...]


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """The lemma that a lower-case word is indexed under, whatever its context.

    Verbs come first, so "lives" is under "live". A query for "life" asks for both stems.
    """
    if len(word) > _LONGEST_WORD:
        return "…"
    known = lemmas(word)
    found = known.get("VERB") or known.get("NOUN")
    # The dictionary also treats pronouns as nouns, and would make "their" into "they".
    return found[0] if found and word not in _PRONOUNS else word


_PRONOUNS = frozenset(
    ["me", "my", "us", "our", "your", "him", "his", "her", "its", "them", "their", "these", "those"]
)


def tokenize(text: str) -> Sentence:
    words = tuple(_TOKEN.findall(unicodedata.normalize("NFC", text).lower()))
    return Sentence(text, words, tuple(map(stem, words)))


def is_word(token: str) -> bool:
    return token[0].isalnum()


def sentences_of(text: str) -> Iterator[str]:
    """Each sentence on one line. A run of text without stops is cut into parts."""
    # JSON can hold half of a surrogate pair, which no index can store.
    text = text.encode(errors="replace").decode()
    for start, end in split_sentences(text):
        sentence = plain(text[start:end])
        if len(sentence) > _LONGEST_SENTENCE:
            yield from textwrap.wrap(sentence, _LONGEST_SENTENCE, break_on_hyphens=False)
        elif " " in sentence:
            yield sentence


def sentence_id(sentence: str) -> int:
    """A hash that fits a signed 64-bit field.

    Hits come in the order of their ids. So a limit takes a fair sample, and the same one from
    every local back end, however the corpus was loaded.
    """
    return int.from_bytes(hashlib.blake2b(sentence.encode(), digest_size=8).digest()) >> 1
