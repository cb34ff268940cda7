"""Real documents in nine genres, and the labels on them. docs/training.md has the formats."""

import json
import lzma
import zlib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from plainsay.datasets.store import DataStore, Split

GENRES = (
    "business",
    "fiction",
    "government",
    "health",
    "informal",
    "news",
    "science",
    "software",
    "verse",
)
_DEV_FIGURES = "genres/labelled/figures-dev.jsonl.xz"
HARMFUL = ("reversed", "literal", "shifted", "broken")
# A `fresh` figure is a needed one that its writer made up.
FigureLabel = Literal["needed", "fresh", "optional", "term"]


class Document(NamedTuple):
    genre: str
    split: str
    text: str


class LabelledSpan(NamedTuple):
    start: int
    end: int
    label: FigureLabel


@dataclass(frozen=True)
class LabelledPassage:
    """`spans` lists every figure and term in `text`."""

    genre: str
    text: str
    spans: tuple[LabelledSpan, ...]


def read_documents(store: DataStore) -> dict[str, Document]:
    """By id."""
    rows = (row for genre in GENRES for row in store.json_rows(f"genres/{genre}.jsonl.xz"))
    return {row["id"]: Document(row["genre"], row["split"], row["text"]) for row in rows}


def read_training_texts(store: DataStore) -> dict[str, str]:
    """Every text that a training label may point into, by id."""
    texts = {name: document.text for name, document in read_documents(store).items()}
    for name, path in (("magpie", "magpie/idioms"), ("narrative", "narratives/meanings")):
        rows = enumerate(store.json_rows(f"{path}.jsonl.xz"))
        texts |= {f"{name}-{at}": row["text"] for at, row in rows if row["split"] == "train"}
    return texts


def is_for_calibration(document: str) -> bool:
    """Whether the marks in this training document are kept from the networks, to set scales by."""
    return zlib.crc32(document.encode()) % 12 == 0


def read_labels(name: str) -> list[dict[str, Any]]:
    """One of the project's own files of labels, whose offsets are into the documents."""
    packed = files(__package__).joinpath("labels", f"{name}.jsonl.xz").read_bytes()
    return [json.loads(line) for line in lzma.decompress(packed).splitlines()]


def read_figures(documents: dict[str, Document], name: str) -> list[LabelledPassage]:
    passages = []
    for row in read_labels(name):
        genre, _, text = documents[row["doc"]]
        at = row["start"]
        spans = tuple(LabelledSpan(a - at, b - at, label) for a, b, label, *_ in row["figures"])
        passages.append(LabelledPassage(genre, text[at : row["end"]], spans))
    return passages


def read_scored_figures(store: DataStore, split: Split) -> list[LabelledPassage]:
    """For "dev", the sample that comes with the documents. For "test", one that nothing was
    tuned on, in which each passage stands twice, as it was labelled twice.
    """
    if split == "test":
        return read_figures(read_documents(store), "figures-test")
    return [
        LabelledPassage(
            row["genre"],
            row["text"],
            tuple(LabelledSpan(f["start"], f["end"], f["label"]) for f in row["figures"]),
        )
        for row in store.json_rows(_DEV_FIGURES)
    ]


def read_scored_documents(store: DataStore, split: Split) -> dict[str, Document]:
    """The documents not trained on. Those that hold the development sample are for tuning."""
    tuned = {row["doc"] for row in store.json_rows(_DEV_FIGURES)}
    return {
        name: document
        for name, document in read_documents(store).items()
        if document.split == "dev" and (name in tuned) == (split == "dev")
    }


def read_narratives(store: DataStore) -> tuple[dict[str, Document], dict[str, tuple[int, int]]]:
    """Chakrabarty, Choi and Shwartz's (2022) development stories, and the figure in each.

    A story's genre is "idiom" or "simile".
    """
    rows = enumerate(store.json_rows("narratives/meanings.jsonl.xz"))
    dev = {f"narrative-{number}": row for number, row in rows if row["split"] == "dev"}
    stories = {name: Document(row["kind"], "dev", row["text"]) for name, row in dev.items()}
    return stories, {name: (row["start"], row["end"]) for name, row in dev.items()}
