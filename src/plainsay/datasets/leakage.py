"""The data sets overlap, so every stage's training data passes through this one filter."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from plainsay.datasets import figqa, mohx, munch, vua
from plainsay.datasets.ratings import read_paper_corpus
from plainsay.datasets.store import DataStore
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import lemma, lemmas
from plainsay.text.sentences import split_sentences
from plainsay.text.words import fingerprint

T = TypeVar("T")
Words = tuple[str, ...]

# Of all the content words in two sentences, the share that near copies have in common.
_SHARED = 0.6
# A copy may also hold a short sentence's content words in order, or a run from a long one.
_SHORTEST_RUN, _LONGEST_RUN = 3, 6
_WORD = re.compile(r"[^\W_]+")
_CLITIC = re.compile(r" ?n['’]t\b|['’](?:s|re|ve|ll|d|m)\b")
# Scored samples that a data folder may hold. All their rows but the training ones are held out.
_OPTIONAL_SAMPLES = (
    "genres/labelled/figures-dev",
    "lcc/domains",
    "magpie/idioms",
    "narratives/meanings",
    "reviews/reviews",
)


class HeldOut:
    """Sentences that no stage may train on, even with small changes.

    Sentences are compared by the lemmas of their content words, so that case, punctuation, tense
    and pronouns make no difference. One with under two content words must match as a whole.

    Args:
        sentences: The sentences to hold out.
    """

    def __init__(self, sentences: Iterable[str]) -> None:
        sentences = list(sentences)
        self._fingerprints = set(map(fingerprint, sentences))
        contents = {words for words in map(_content, sentences) if len(set(words)) > 1}
        self._runs = {
            run
            for words in contents
            if len(words) >= _SHORTEST_RUN
            for run in _runs(words, min(len(words), _LONGEST_RUN))
        }
        self._counts = Counter(word for words in contents for word in set(words))
        self._by_rare_word: dict[str, list[frozenset[str]]] = defaultdict(list)
        for bag in set(map(frozenset, contents)):
            for word in self._rarest(bag):
                self._by_rare_word[word].append(bag)

    @staticmethod
    @cache
    def from_store(store: DataStore) -> "HeldOut":
        """Every sentence that a score is measured on, and those of the README's demos."""
        # The paraphrase corpus is scored by cross-validation: only the grader's head may see it.
        corpus = read_paper_corpus(store)
        return HeldOut(
            [
                *(sentence.text for sentence in vua.read(store, "test")),
                *(item.text for item in munch.read(store, "test")),
                *(question.text for question in figqa.read(store, "test")),
                *(verb.text for verb in mohx.read(store)),
                *(text for rated in corpus for text in (rated.metaphor, *rated.candidates)),
                *own_samples(),
                *(each for text in _optional_samples(store.folder) for each in _sentences(text)),
            ]
        )

    def __contains__(self, text: str) -> bool:
        """Whether the text, or one of its sentences, is a copy or a near copy."""
        return any(map(self._is_copy, {text, *_sentences(text)}))

    def drop(self, examples: Iterable[T], text: Callable[[T], str]) -> list[T]:
        """The `examples` that are safe to train on. `text` gives an example's text."""
        return [each for each in examples if text(each) not in self]

    def _is_copy(self, sentence: str) -> bool:
        if fingerprint(sentence) in self._fingerprints:
            return True
        words = _content(sentence)
        lengths = range(_SHORTEST_RUN, _LONGEST_RUN + 1)
        if any(not self._runs.isdisjoint(_runs(words, length)) for length in lengths):
            return True
        bag = frozenset(words)
        return any(
            (shared := len(bag & other)) >= _SHARED * (len(bag) + len(other) - shared)
            for word in self._rarest(bag)
            for other in self._by_rare_word.get(word, ())
        )

    def _rarest(self, bag: frozenset[str]) -> list[str]:
        """Two near copies must share one of these, so no other pairs need be compared."""
        ranked = sorted(bag, key=lambda word: (self._counts[word], word))
        return ranked[: len(bag) - math.ceil(_SHARED * len(bag)) + 1]


def own_samples() -> list[str]:
    """The sentences of the README's demos."""
    return files(__package__).joinpath("own_samples.txt").read_text("utf-8").splitlines()


def _optional_samples(folder: Path | None) -> Iterator[str]:
    for name in _OPTIONAL_SAMPLES:
        if folder and (folder / f"{name}.jsonl.xz").is_file():
            rows = DataStore(folder).json_rows(f"{name}.jsonl.xz")
            yield from (row["text"] for row in rows if row.get("split") != "train")


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def _content(sentence: str) -> Words:
    words = _WORD.findall(_CLITIC.sub("", sentence.lower()))
    return tuple(_base(word) for word in words if word not in FUNCTION_WORDS)


@lru_cache(maxsize=200_000)
def _base(word: str) -> str:
    known = lemmas(word)
    is_verb = "VERB" in known or ("NOUN" not in known and word.endswith(("ed", "ing")))
    return lemma(word, "VERB" if is_verb else "NOUN")


def _runs(words: Words, length: int) -> Iterator[Words]:
    return (words[at : at + length] for at in range(len(words) - length + 1))
