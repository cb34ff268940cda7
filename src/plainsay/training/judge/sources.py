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
from plainsay.grade.precedents import IDLE, RIGHT, WRONG, Precedents, edit_keys, meaning_keys
from plainsay.models.manifest import DEBERTA
from plainsay.pipeline.context import slot_at
from plainsay.protocols import Slot
from plainsay.training.backbone import load_tokenizer
from plainsay.training.judge.task import Answered

# How often an epoch takes in the labeller's own meaning or replacement, or an edit that goes
# with a wrong sense. They are plentiful, and unlike what the judge is mostly asked.
_OWN_MEANING, _OWN_REPLACEMENT, _WRONG_SENSE = 0.3, 0.25, 0.15
# And a question whose every gloss is right, which teaches little.
_ALL_RIGHT = 0.4


Labelled = tuple[Slot, dict[str, Any]]


def read_labelled(store: DataStore) -> tuple[list[Labelled], list[Labelled]]:
    """Labelled spans in their sentences: those to learn from, and those to calibrate on."""
    texts = genres.read_training_texts(store)
    earlier = store.json_rows("genres/labelled/edits-train.jsonl.xz")
    rows = genres.read_labels("senses-train") + [
        {**row, "edits": [[row["replacement"], row["label"]]]} for row in earlier
    ]
    placed = [(slot_at(texts[row["doc"]], row["start"], row["end"]), row) for row in rows]
    learnt, unseen = list[Labelled](), list[Labelled]()
    for slot, row in HeldOut.from_store(store).drop(placed, lambda each: each[0].text):
        # Only the later rounds, which have `use`, were drawn as the judge meets them.
        is_unseen = "use" in row and genres.is_for_calibration(row["doc"])
        (unseen if is_unseen else learnt).append((slot, row))
    seen = {slot for slot, _ in learnt}
    return learnt, list({slot: (slot, row) for slot, row in unseen if slot not in seen}.values())


def precedents(placed: Sequence[Labelled]) -> dict[str, NDArray[Any]]:
    """A span that was labelled again counts once, by its last label."""
    cases = {}
    for slot, row in placed:
        for gloss, right in row.get("meanings", ()):
            cases[slot, meaning_keys(slot, gloss)] = RIGHT if right else WRONG
        for new, label in row["edits"]:
            cases[slot, edit_keys(slot, new)] = {"right": RIGHT, "idle": IDLE}.get(label, WRONG)
    return Precedents.tabulate((keys, outcome) for (_, keys), outcome in cases.items())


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
    if all(right for _, right in rated) and rng.random() > _ALL_RIGHT:
        return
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
