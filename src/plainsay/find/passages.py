"""Cutting a text into the passages that the finder reads at once: a few sentences, or a stanza."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise

from plainsay.lexicon.dictionary import Listed, headwords, look_up
from plainsay.text.language import is_foreign_sentence
from plainsay.text.sentences import split_paragraphs, split_sentences
from plainsay.text.words import Word, fingerprint, split_words

_WORDS_A_PASSAGE = 96
_CAMEL_CASE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@dataclass(frozen=True)
class Sentence:
    """The offsets of `words` are into `text`, which is the whole document."""

    text: str
    words: list[Word]

    @cached_property
    def listed(self) -> list[Listed]:
        return look_up(self.words)


Passage = Sequence[Sentence]


def split_passages(text: str) -> Iterator[Passage]:
    """No passage crosses a paragraph's edge, so each paragraph is read as it would be alone."""
    for start, end in split_paragraphs(text):
        spans = [(start + first, start + last) for first, last in split_sentences(text[start:end])]
        split = _split_hashtags if "#" in text[start:end] else list[Word]
        yield from _evenly(
            [
                Sentence(text, split(split_words(text, *span)))
                for span in spans
                if not is_foreign_sentence(text[slice(*span)])
            ]
        )


def _evenly(sentences: list[Sentence]) -> Iterator[Passage]:
    """Passages of about one size, so that the last sentence is not left alone."""
    ends = list(accumulate(len(sentence.words) for sentence in sentences))
    if not ends:
        return
    count = -(-ends[-1] // _WORDS_A_PASSAGE)
    passages: dict[int, list[Sentence]] = {}
    for sentence, end in zip(sentences, ends, strict=True):
        middle = end - (len(sentence.words) + 1) // 2
        passages.setdefault(middle * count // ends[-1], []).append(sentence)
    yield from passages.values()


def _split_hashtags(words: list[Word]) -> list[Word]:
    split = words[:1]
    for before, word in pairwise(words):
        as_written = word.text.isascii() and len(word.text) == word.end - word.start
        if before.text != "#" or before.end != word.start or not as_written:
            split.append(word)
            continue
        parts = _run_together().get(word.text.lower()) or _CAMEL_CASE.findall(word.text)
        at = 0
        for part in parts or [word.text]:
            at = word.text.lower().index(part.lower(), at) + len(part)
            split.append(Word(part.lower(), word.start + at - len(part), word.start + at))
    return split


@cache
def _run_together() -> dict[str, list[str]]:
    split = ((each.lemma, re.findall(r"[^\W_]+", each.lemma)) for each in headwords())
    return {fingerprint(lemma): parts for lemma, parts in split if len(parts) > 1}
