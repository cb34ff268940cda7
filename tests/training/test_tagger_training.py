import numpy as np
import torch

from plainsay import Interpreter
from plainsay.datasets.domains import LabelledMark, read_written
from plainsay.domains.reading import Reading
from plainsay.domains.tagger import SOURCES, TARGETS, Head
from plainsay.evaluation.domains import judge
from plainsay.pipeline.stages import Stages
from plainsay.training.tagger import sources, task
from plainsay.training.tagger.head import Lesson, TrainedHead, remember


def lesson(number, key):
    rng, length = np.random.default_rng(number), 1 + number % 3
    shapes = (length, 8), (length, len(SOURCES)), (6,), (4, len(TARGETS))
    reading = Reading(
        *(rng.random(shape, np.float32) for shape in shapes), [key] * length, key + 1000
    )
    labels = (np.eye(len(names), dtype=np.float32)[number] for names in (SOURCES, TARGETS))
    return Lesson(reading, *labels)


def test_a_lesson_is_not_shown_its_own_label():
    _, (first, second, alone) = remember([lesson(0, key=1), lesson(1, key=1), lesson(2, key=2)])
    assert np.flatnonzero(first.targets[-1]).tolist() == [1]
    assert np.flatnonzero(second.sources[0, 1]).tolist() == [0]
    assert not alone.sources[:, 1:].any()


def test_the_exported_head_computes_what_training_did():
    lessons = [lesson(number, key=number) for number in range(12)]
    listed = np.ones((5, 4), np.float32), np.eye(5, len(SOURCES), dtype=np.float32)
    trained = TrainedHead(lessons, listed)
    trained.fit(100)
    trained.eval()
    head = Head(trained.export())
    expected = torch.cat(trained(torch.arange(12)), dim=1).detach().numpy()
    # Under new keys, the head remembers no more of these marks than training was shown.
    new = (lesson(number, key=100 + number).reading for number in range(12))
    found = [np.concatenate(head.scores(reading)) for reading in new]
    np.testing.assert_allclose(found, expected, atol=0.02)


def test_a_row_with_no_offsets_is_used_when_one_word_fits():
    known = [LabelledMark("a zorbing tax", 2, 9, ("sport",), (), "lcc")]
    rows = [
        ("Taxes flow away.", "water"),
        ("The tide of taxes flows.", "water"),
        ("Taxes are high.", "water"),
        ("They went zorbing.", "sport"),
    ]
    placed = sources.place_marks(rows, known)
    assert [each.text[each.start : each.end] for each in placed] == ["flow", "zorbing"]


def test_a_trained_tagger_knows_its_lessons(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(task, "LAYERS", 1)
    marks = read_written("train")[::4]
    task.train_tagger(marks, tmp_path / "tagger", epochs=40, seed=0)
    tagger = Stages(Interpreter(tagger=tmp_path / "tagger")).tagger()
    assert judge(tagger, marks).mean(axis=0).min() >= 0.8
