"""Training a tagger: read every labelled mark once, then fit a small head."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from plainsay.datasets.domains import LabelledMark
from plainsay.domains.reading import Reader, Reading, WindowEncoder
from plainsay.domains.tagger import SOURCES, TARGETS
from plainsay.domains.word_lists import source_words
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.manifest import ROBERTA
from plainsay.training.backbone import load_tokenizer
from plainsay.training.tagger.encoder import build_network, calibrate
from plainsay.training.tagger.head import Lesson, TrainedHead

# More would slow `find --domains` too much where marks are dense.
LAYERS = 6
_CALIBRATION_WINDOWS = 100
# LCC's few topics would crowd out the other target domains.
_LCC_TARGET_WEIGHT = 0.25


def train_tagger(marks: Sequence[LabelledMark], output: Path, *, epochs: int, seed: int) -> Adapter:
    torch.manual_seed(seed)
    encoder = WindowEncoder(load_tokenizer(ROBERTA))
    windows = [encoder.encode(*mark[:3]) for mark in marks]
    sample = windows[:: max(len(windows) // _CALIBRATION_WINDOWS, 1)]
    tensors = calibrate([each.ids for each in sample], LAYERS)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        reader = Reader(build_network(tensors, Path(folder), LAYERS))
        head = TrainedHead(list(map(as_lesson, marks, reader.read(windows))), listed_words(reader))
    head.fit(epochs)
    settings = {"layers": LAYERS, "sources": SOURCES, "targets": TARGETS}
    return Adapter.write(output, "tagger", ROBERTA, tensors | head.export(), settings)


def as_lesson(mark: LabelledMark, reading: Reading) -> Lesson:
    sources = np.array([name in mark.sources for name in SOURCES], np.float32)
    targets = np.array([name in mark.targets for name in TARGETS], np.float32)
    return Lesson(reading, sources, targets, _LCC_TARGET_WEIGHT if mark.genre == "lcc" else 1)


def listed_words(reader: Reader) -> tuple[Floats, Floats]:
    listed = source_words()
    vectors, sources = (list(map(each, listed.places)) for each in (reader.vector, listed.votes))
    return np.array(vectors), np.array(sources)
