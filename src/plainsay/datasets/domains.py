"""Figures labelled with their domains: the LCC corpus, and the project's own labels."""

import re
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from plainsay.datasets import genres
from plainsay.datasets.store import DataStore, Split

_MARK = re.compile(r"\[([^\[\]|]+)\|([a-z,]+)\|([a-z,]+)\]")
_LCC = "lcc/domains.jsonl.xz"
# LCC's topics are unnamed numbers. These are the ones that fall within one of our domains.
_LCC_TOPICS = {
    "conflict": (19, 22, 30),
    "economy": (8, 15, 24, 31),
    "environment": (21,),
    "health": (12,),
    "law": (5, 17, 23),
    "migration": (16,),
    "money": (10, 13),
    "politics": (1, 2, 3, 7, 20, 27),
    "poverty": (6,),
    "relationships": (26,),
    "religion": (11, 25),
    "rights": (9,),
}


class LabelledMark(NamedTuple):
    """`sources` and `targets` hold every acceptable domain. An empty one was not labelled."""

    text: str
    start: int
    end: int
    sources: tuple[str, ...]
    targets: tuple[str, ...]
    genre: str


def read_lcc(store: DataStore, split: str) -> list[LabelledMark]:
    """The rows of Mohler et al. (2016) in this `split` that have offsets and a source domain."""
    targets = {number: (name,) for name, numbers in _LCC_TOPICS.items() for number in numbers}
    return [
        LabelledMark(
            row["text"],
            row["start"],
            row["end"],
            (row["source"],),
            targets.get(row["topic"], ()),
            "lcc",
        )
        for row in store.json_rows(_LCC)
        if row["split"] == split and row["start"] is not None and row["source"]
    ]


def read_unmarked_lcc(store: DataStore) -> list[tuple[str, str]]:
    """The text and the source domain of each training row that lacks offsets."""
    return [
        (row["text"], row["source"])
        for row in store.json_rows(_LCC)
        if row["split"] == "train" and row["start"] is None and row["source"]
    ]


def read_real_text(store: DataStore, split: str) -> list[LabelledMark]:
    """Model-labelled marks in documents of nine genres. `split` is "train" or "test"."""
    documents = genres.read_documents(store)
    return [
        LabelledMark(
            documents[row["doc"]].text,
            row["start"],
            row["end"],
            tuple(row["sources"]),
            tuple(row["targets"]),
            documents[row["doc"]].genre,
        )
        for row in genres.read_labels(f"domains-{split}")
    ]


def read_written(split: Split) -> list[LabelledMark]:
    """Model-written sentences, with each figure as [words|sources|targets]."""
    file = files(__package__).joinpath("labels", f"domains-written-{split}.txt")
    return [mark for line in file.read_text("utf-8").splitlines() for mark in _parse(line)]


def _parse(line: str) -> Iterator[LabelledMark]:
    text = _MARK.sub(r"\1", line)
    for match in _MARK.finditer(line):
        start = len(_MARK.sub(r"\1", line[: match.start()]))
        sources, targets = (tuple(match[part].split(",")) for part in (2, 3))
        yield LabelledMark(text, start, start + len(match[1]), sources, targets, "written")
