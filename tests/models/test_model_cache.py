import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from click.testing import CliRunner

from plainsay import Interpreter, ModelError
from plainsay.cli.main import main
from plainsay.models import cache, preparation
from plainsay.models.adapter import Adapter
from plainsay.models.graph import Graph
from plainsay.models.manifest import CARD, shipped_folder

FINDER = Adapter.open(shipped_folder("finder"), "finder")
TEXT = "The rumour poisoned their friendship."


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAINSAY_CACHE", str(tmp_path / "cache"))


def run_offline(tmp_path, *arguments):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "no-hub")}
    return subprocess.run([sys.executable, *arguments], env=offline, capture_output=True, text=True)


def test_no_network_and_no_cache_says_what_to_do(empty_cache, tmp_path):
    result = run_offline(tmp_path, "-m", "plainsay", "find", TEXT)
    assert result.returncode == 1
    assert "plainsay models download" in result.stderr
    assert "Traceback" not in result.stderr


def test_prepared_models_need_no_network_and_no_heavy_package(interpreter, tmp_path):
    expected = interpreter.rewrite(TEXT)
    script = (
        f"import sys, plainsay; print(plainsay.Interpreter().rewrite({TEXT!r}));"
        "print({'torch', 'spacy', 'onnx', 'huggingface_hub'} & set(sys.modules))"
    )
    assert run_offline(tmp_path, "-c", script).stdout == f"{expected}\nset()\n"


def test_the_runtimes_telemetry_is_off_before_it_loads(tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    script = (
        "import os, sys, plainsay;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    assert run_offline(tmp_path, "-c", script).stdout == "1 False\n"


def test_interrupted_and_concurrent_first_runs_leave_a_sound_cache(empty_cache, monkeypatch):
    calls = []

    def prepare(adapter, precision, folder):
        calls.append(folder)
        (folder / f"file-{len(calls)}").touch()
        if len(calls) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(preparation, "prepare", prepare)
    with pytest.raises(KeyboardInterrupt):
        cache.ensure_prepared(FINDER, "int8")
    assert not cache.prepared_path(FINDER, "int8").exists()
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(lambda _: cache.ensure_prepared(FINDER, "int8"), range(4)))
    assert [file.name for file in folder.iterdir()] == ["file-2"]


def test_models_are_listed_downloaded_and_removed(empty_cache):
    def finder_line():
        return CliRunner().invoke(main, ["models"]).output.splitlines()[0]

    assert "needs a 500 MB download" in finder_line()
    assert CliRunner().invoke(main, ["models", "download", "finder"]).exit_code == 0
    assert "ready" in finder_line()
    assert CliRunner().invoke(main, ["models", "remove"]).exit_code == 0
    assert "needs a" in finder_line()


def test_a_model_that_misses_its_known_outputs_is_not_kept(empty_cache, tmp_path):
    copy = Adapter.open(shutil.copytree(FINDER.folder, tmp_path / "copy"), "finder")
    copy.updated({"check.output": -copy.tensors()["check.output"]}, {})
    with pytest.raises(ModelError, match="wrong answers on this machine"):
        Interpreter(finder=copy.folder).find(TEXT)


def test_the_largest_integer_products_do_not_overflow(tmp_path):
    ones = np.ones((64, 64), np.float32)
    with (tmp_path / "weights.bin").open("wb") as store:
        graph = Graph("int8", store)
        sums = graph.dense(graph.input("rows", np.float32), ones, np.zeros(64))
        graph.save(sums, tmp_path / "graph.onnx")
    (found,) = onnxruntime.InferenceSession(tmp_path / "graph.onnx").run(None, {"rows": ones})
    assert found == pytest.approx(ones @ ones)


def test_a_finder_saved_in_format_1_still_runs():
    folder = Path(__file__).with_name("stored") / "finder-version-1"
    assert json.loads((folder / CARD).read_text())["format_version"] == 1
    assert [metaphor.text for metaphor in Interpreter(finder=folder).find(TEXT)] == ["poisoned"]


def test_the_wrong_folder_is_named(tmp_path):
    with pytest.raises(ModelError, match="not a model"):
        Interpreter(finder=tmp_path).find(TEXT)
    with pytest.raises(ModelError, match="holds a grader"):
        Interpreter(finder=shipped_folder("grader")).find(TEXT)
    (tmp_path / CARD).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="newer plainsay"):
        Interpreter(finder=tmp_path).find(TEXT)
