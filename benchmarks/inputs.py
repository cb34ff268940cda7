"""Benchmark inputs, from documents that nothing was trained or tuned on."""

import json
import lzma
import random
from pathlib import Path

from plainsay.datasets.genres import read_scored_documents
from plainsay.datasets.store import DataStore
from plainsay.text.sentences import split_sentences
from plainsay.text.words import plain, split_words


def speech_rows(data: Path, *fiftieths: int) -> list[dict]:
    """The speeches at these places in each fifty. Each use has its own, so none overlap."""
    with lzma.open(data / "ungdc" / "speeches.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for at, line in enumerate(lines) if at % 50 in fiftieths]


def mixed_documents(data: Path) -> list[str]:
    """Documents of all nine genres, shuffled, each cut to about 600 words. The last is not cut."""
    texts = [each.text for each in read_scored_documents(DataStore(data), "test").values()]
    longest = max(texts, key=len)
    texts = [cut for text in texts if text is not longest for cut in first_words([text], 600)]
    random.Random(0).shuffle(texts)
    return [*texts, longest]


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def first_words(texts: list[str], words: int) -> list[str]:
    """Whole texts, and the start of one more, that hold about this many words."""
    taken = []
    for text in texts:
        share = (words - count_words(taken)) / len(text.split())
        if share < 1:
            return [*taken, text[: text.find(" ", int(share * len(text)))]]
        taken.append(text)
    return taken


def rows_for(command: str, texts: list[str]) -> list[dict]:
    """`paraphrase` and `grade` get one row a sentence, about the sentence's longest word."""
    if command not in ("paraphrase", "grade"):
        return [{"text": text} for text in texts]
    rows = []
    for sentence in (plain(text[a:b]) for text in texts for a, b in split_sentences(text)):
        words = [word for word in split_words(sentence) if word.text.isalpha()]
        if len(words) >= 5 and len(sentence) < 1000:
            _, start, end = max(words, key=lambda word: len(word.text))
            candidate = sentence[:start] + "change" + sentence[end:]
            asked = {"candidate": candidate} if command == "grade" else {"start": start, "end": end}
            rows.append({"text": sentence, **asked})
    return rows
