"""The deep model's examples: model-labelled figures in real text, and model-written ones."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from plainsay.datasets import genres, written
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.pipeline.context import passage_at
from plainsay.protocols import Reading, Slot
from plainsay.text.brackets import parse_brackets

# The most of each sort that an epoch takes.
_COUNTS = {"compared": 700, "simile": 320, "verse": 800, "prose": 250, "replaced": 300}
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
    documents = genres.read_documents(store)
    texts = genres.read_training_texts(store)
    labelled: dict[Place, tuple[str, Reading]] = {}
    for row in genres.read_labels("figures-train"):
        sort = "verse" if documents[row["doc"]].genre == "verse" else "prose"
        for start, end, label, *rest in row["figures"]:
            if label == "fresh":
                labelled[row["doc"], start, end] = sort, Reading(rest[1])
    for number, row in enumerate(store.json_rows("narratives/meanings.jsonl.xz")):
        # Its idioms are left out: the dictionary holds them, and their meanings are long.
        if (row["split"], row["kind"]) == ("train", "simile") and isinstance(row["meaning"], str):
            place = f"narrative-{number}", row["start"], row["end"]
            labelled[place] = "simile", Reading(row["meaning"].strip(" ."))
    for row in genres.read_labels("comparisons-train"):
        place = row["doc"], row["start"], row["end"]
        compares = tuple(row["compares"]) if row["compares"] else None
        labelled[place] = "compared", replace(labelled[place][1], compares=compares)
    for number, (marked, meaning, subject, image) in enumerate(written.read_readings("train")):
        texts[name := f"written-{number}"], start, end = parse_brackets(marked)
        labelled[name, start, end] = "compared", Reading(meaning, (subject, image))
    # A sense has a `meaning` only where the dictionary offered no right one.
    for row in genres.read_labels("senses-train"):
        words = texts[row["doc"]][row["start"] : row["end"]].split()
        if row.get("meaning") and row.get("better") and len(words) <= _LONGEST_REPLACED:
            reading = Reading(row["meaning"], replacement=row["better"])
            labelled.setdefault((row["doc"], row["start"], row["end"]), ("replaced", reading))

    sorts = defaultdict(list)
    for (name, start, end), (sort, reading) in labelled.items():
        # Some similes' spans take in the sentence's full stop.
        end = start + len(texts[name][start:end].rstrip(" ."))
        passage = passage_at(texts[name], start, end, "multi-word")
        is_short = len(passage.target.split()) <= _LONGEST_FIGURE
        if is_short and 0 < len(reading.meaning.split()) <= _LONGEST_MEANING:
            sorts[sort].append(Example(passage, reading, sort in ("compared", "replaced")))
    return sorts
