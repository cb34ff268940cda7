import pytest
from click.testing import CliRunner

from plainsay.cli.commands import train
from plainsay.cli.main import main
from plainsay.grade.judge import NetworkJudge
from plainsay.models.adapter import Adapter
from plainsay.models.loading import Runtime
from plainsay.protocols import Slot
from plainsay.training.grader import task as grader
from plainsay.training.grader.sources import Rated
from plainsay.training.judge import sources, task

SLOT = Slot("Costs soared.", 6, 12, "verb")
ROW = {"meanings": [["fly", 0], ["rise", 1]], "edits": [["rose", "right"], ["fell", "reversed"]]}


@pytest.fixture
def run(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(task, "LEARNING_RATE", 1e-2)
    monkeypatch.setattr(task, "_FIRST_LAYER", 0)
    monkeypatch.setattr(sources, "read_labelled", lambda store: ([(SLOT, ROW)], [(SLOT, ROW)] * 5))
    start = grader.train_cross_encoder([[Rated("A fox.", {"Sly.": 1})]], tmp_path / "g", seed=0)
    monkeypatch.setattr(train, "shipped_folder", lambda stage: start.folder)
    return lambda *words: CliRunner().invoke(main, ["train", *map(str, words), "--epochs", "60"])


def check_answers(folder):
    judge = NetworkJudge(Adapter.open(folder, "judge"), Runtime())
    ((fly, rise),) = judge.meanings([(SLOT, ["fly", "rise"])])
    rose, fell = judge.edits([(SLOT, "rose"), (SLOT, "fell")])
    assert fly < 0.5 < rise and fell < 0.5 < rose
    assert judge.edits([]) == [] and judge.meanings([(SLOT, [])]) == [[]]
    assert sorted(path.name for path in folder.iterdir()) == ["adapter.safetensors", "model.json"]


def test_a_judge_learns_meanings_and_edits(run, tmp_path):
    run("judge", "-o", tmp_path / "judge")
    check_answers(tmp_path / "judge")


def test_a_run_stopped_while_calibrating_leaves_no_judge_and_trains_no_more(
    run, tmp_path, monkeypatch
):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(train, "calibrate", stop)
        run("judge", "-o", tmp_path / "judge")
    assert not (tmp_path / "judge" / "model.json").exists()
    monkeypatch.setattr(task, "fit", stop)
    run("judge", "-o", tmp_path / "judge")
    check_answers(tmp_path / "judge")
