"""The judge's examples, from model-labelled meanings and edits in real documents."""

import random
from collections.abc import Iterator, Sequence
from math import nan
from typing import Any

from numpy.typing import NDArray

from plainsay.datasets import genres
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.grade.judge import JudgeEncoder
from plainsay.grade.precedents import Precedents
from plainsay.models.manifest import DEBERTA
from plainsay.pipeline.context import slot_at
from plainsay.protocols import Slot
from plainsay.training.backbone import load_tokenizer
from plainsay.training.judge.task import Answered

# How often an epoch takes in the labeller's own meaning or replacement, or an edit that goes
# with a wrong sense. They are plentiful, and unlike what the judge is mostly asked.
_OWN_MEANING, _OWN_REPLACEMENT, _WRONG_SENSE = 0.3, 0.25, 0.15


Labelled = tuple[Slot, dict[str, Any]]


def read_labelled(store: DataStore) -> list[Labelled]:
    """Each labelled span in its sentence, with its row of labels."""
    documents = genres.read_documents(store)
    earlier = store.json_rows("genres/labelled/edits-train.jsonl.xz")
    rows = genres.read_labels("senses-train") + [
        {**row, "edits": [[row["replacement"], row["label"]]]} for row in earlier
    ]
    placed = [(slot_at(documents[row["doc"]].text, row["start"], row["end"]), row) for row in rows]
    return HeldOut.from_store(store).drop(placed, lambda each: each[0].text)


def precedents(placed: Sequence[Labelled]) -> NDArray[Any]:
    """A literal use says nothing of how well a replacement suits the figure."""
    return Precedents.tabulate(
        (slot.target, replacement, label in genres.HARMFUL)
        for slot, row in placed
        for replacement, label in row["edits"]
        if label != "literal"
    )


def draw_epochs(placed: Sequence[Labelled], epochs: int, seed: int) -> list[list[Answered]]:
    rng = random.Random(seed)
    encoder = JudgeEncoder(load_tokenizer(DEBERTA))
    return [
        [
            example
            for slot, row in placed
            for example in (*_meanings(encoder, slot, row, rng), *_edits(encoder, slot, row, rng))
        ]
        for _ in range(epochs)
    ]


def _meanings(
    encoder: JudgeEncoder, slot: Slot, row: dict[str, Any], rng: random.Random
) -> Iterator[Answered]:
    rated = list(row.get("meanings", ()))
    if row.get("meaning") and rng.random() < _OWN_MEANING:
        rated.insert(rng.randint(0, len(rated)), (row["meaning"], True))
    wanted = iter([float(right), nan, nan] for _, right in rated)
    for question in encoder.meanings(slot, [gloss for gloss, _ in rated]):
        yield Answered(question, [next(wanted) for _ in question.answers])


def _edits(
    encoder: JudgeEncoder, slot: Slot, row: dict[str, Any], rng: random.Random
) -> Iterator[Answered]:
    edits = list(row["edits"])
    if row.get("better") and rng.random() < _OWN_REPLACEMENT:
        edits.append((row["better"], "right"))
    if row.get("other_senses") and rng.random() < _WRONG_SENSE:
        edits.append((rng.choice(row["other_senses"]), "shifted"))
    for replacement, label in edits:
        wanted = [nan, float(label not in genres.HARMFUL), float(label == "right")]
        yield Answered(encoder.edit(slot, replacement), [wanted])
