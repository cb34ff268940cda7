"""A trained paper grader on disk: a folder with its settings, weights and word vectors."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from plainsay.errors import InputError, ModelError
from plainsay.grade.paper.graders import STAGE, CosineGrader, NetworkGrader, PaperGrader
from plainsay.grade.paper.variants import COSINE
from plainsay.grade.paper.vectors import WordVectors
from plainsay.models.manifest import CARD

FORMAT_VERSION = 1
WEIGHTS, WORDS = "weights.safetensors", "words.txt"


def check_output(folder: Path) -> None:
    """Refuse a folder whose files saving would overwrite, unless they are an earlier save's."""
    if any((folder / name).exists() for name in (CARD, WEIGHTS, WORDS)):
        try:
            _read_card(folder)
        except (ModelError, OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder} holds other files or another kind of model.") from error


def save_grader(grader: PaperGrader, folder: Path, training: dict[str, Any]) -> None:
    """`training` records how the grader was made."""
    check_output(folder)
    folder.mkdir(parents=True, exist_ok=True)
    card = {
        "format_version": FORMAT_VERSION,
        "stage": STAGE,
        "variant": grader.variant,
        "version": grader.version,
        "training": training,
    }
    (folder / CARD).write_text(json.dumps(card, indent=1) + "\n", "utf-8")
    (folder / WORDS).write_text("\n".join(grader.vectors.words) + "\n", "utf-8")
    tensors = grader.tensors() | {"vectors": grader.vectors.table.astype(np.float16)}
    (folder / WEIGHTS).write_bytes(save(tensors))


def load_grader(folder: str | Path) -> PaperGrader:
    folder = Path(folder)
    grader: PaperGrader
    try:
        card = _read_card(folder)
        tensors = load_file(folder / WEIGHTS)
        vectors = WordVectors((folder / WORDS).read_text("utf-8").split(), tensors.pop("vectors"))
        if card["variant"] == COSINE:
            grader = CosineGrader(vectors, float(tensors["threshold"][0]))
        else:
            grader = NetworkGrader(vectors, card["variant"], tensors)
        if grader.version != card["version"]:
            raise ValueError(f"its weights are not those that {CARD} names")
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            f"{folder} is damaged, or was not written by `plainsay train bizzoni-lappin` ({error})."
        ) from error
    return grader


def _read_card(folder: Path) -> dict[str, Any]:
    card: dict[str, Any] = json.loads((folder / CARD).read_text("utf-8"))
    if card["stage"] != STAGE:
        raise ModelError(f"{folder} holds a {card['stage']}, not a {STAGE} grader.")
    if card["format_version"] != FORMAT_VERSION:
        raise ModelError(f"{folder} was saved by a newer plainsay. Upgrade to open it.")
    return card
