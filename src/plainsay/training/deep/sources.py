"""The deep model's examples: model-labelled figures in real text, and model-written ones."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from plainsay.datasets import genres, written
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.pipeline.context import passage_at
from plainsay.protocols import Reading, Slot
from plainsay.text.brackets import parse_brackets

# The most of each sort that an epoch takes.
_COUNTS = {"compared": 150, "simile": 1000, "verse": 750, "prose": 200, "replaced": 50}
_LONGEST_FIGURE, _LONGEST_MEANING, _LONGEST_REPLACED = 12, 12, 4

Place = tuple[str, int, int]


class Example(NamedTuple):
    """Unless it is `complete`, nobody has said whether the reading has a second line."""

    passage: Slot
    reading: Reading
    complete: bool


def labelled_epochs(store: DataStore, epochs: int, seed: int) -> list[list[Example]]:
    """Each epoch is a new sample."""
    held_out, rng = HeldOut.from_store(store), random.Random(seed)
    sorts = _by_sort(store)

    def draw(sort: str) -> Iterator[Example]:
        shuffled = rng.sample(sorts[sort], len(sorts[sort]))
        return islice((e for e in shuffled if e.passage.text not in held_out), _COUNTS[sort])

    return [[each for sort in _COUNTS for each in draw(sort)] for _ in range(epochs)]


def _by_sort(store: DataStore) -> dict[str, list[Example]]:
    texts = genres.read_training_texts(store)
    labelled: dict[Place, tuple[str, Reading]] = {}
    for row in genres.read_labels("figures-train"):
        for start, end, label, *rest in row["figures"]:
            if label == "fresh":
                labelled[row["doc"], start, end] = _verse_or_prose(row), Reading(rest[1])
    # A mark has a `meaning` only where the dictionary offered no right one, as in use.
    for row in genres.read_labels("senses-train"):
        place = row["doc"], row["start"], row["end"]
        if row.get("meaning") and row.get("use") == "needed":
            words = texts[row["doc"]][row["start"] : row["end"]].split()
            better = row.get("better", "") if len(words) <= _LONGEST_REPLACED else ""
            sort = "replaced" if better else _verse_or_prose(row)
            labelled.setdefault(place, (sort, Reading(row["meaning"], replacement=better)))
    for row in genres.read_labels("similes-train"):
        labelled[row["doc"], row["start"], row["end"]] = "simile", Reading(row["meaning"])
    for row in genres.read_labels("comparisons-train"):
        if (place := (row["doc"], row["start"], row["end"])) in labelled:
            compares = tuple(row["compares"]) if row["compares"] else None
            labelled[place] = "compared", replace(labelled[place][1], compares=compares)
    for number, (marked, meaning, *sides) in enumerate(written.read_readings("train")):
        texts[name := f"written-{number}"], start, end = parse_brackets(marked)
        reading = Reading(meaning, (sides[0], sides[1]) if sides else None)
        labelled[name, start, end] = "compared" if sides else "simile", reading

    sorts = defaultdict(list)
    for (name, start, end), (sort, reading) in labelled.items():
        # Some similes' spans take in the sentence's full stop.
        end = start + len(texts[name][start:end].rstrip(" ."))
        passage = passage_at(texts[name], start, end, "multi-word")
        is_short = len(passage.target.split()) <= _LONGEST_FIGURE
        if is_short and 0 < len(reading.meaning.split()) <= _LONGEST_MEANING:
            sorts[sort].append(Example(passage, reading, sort in ("compared", "replaced")))
    return sorts


def _verse_or_prose(row: dict[str, Any]) -> str:
    """A document's id starts with its genre."""
    return "verse" if row["doc"].startswith("verse") else "prose"
