import numpy as np
import pytest
import torch
from click.testing import CliRunner

from plainsay import InputError, Interpreter
from plainsay.cli.main import main
from plainsay.datasets import written
from plainsay.datasets.leakage import HeldOut
from plainsay.models.adapter import Adapter
from plainsay.models.cache import ensure_prepared
from plainsay.models.manifest import DEBERTA, ROBERTA
from plainsay.models.network import Network
from plainsay.training.backbone import Backbone
from plainsay.training.finder import distillation
from plainsay.training.finder import targets as finder_data
from plainsay.training.finder import task as finder
from plainsay.training.finder.pruning import prune

EXAMPLES = ["Prices [soared|v|rose] today.", "{Birds} {sing} {loudly}."]


@pytest.fixture
def teach(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(finder, "LEARNING_RATE", 1e-2)
    monkeypatch.setattr(distillation, "LEARNING_RATE", 3e-3)
    monkeypatch.setattr(distillation, "_BATCHES_A_CUT", 2)
    monkeypatch.setattr(written, "read_marked", lambda split: [])
    epochs = [[finder_data.from_marked(written.parse_marked(line)) for line in EXAMPLES]] * 40
    return lambda base: finder.train_finder(epochs, tmp_path / base.repository, seed=0, base=base)


def layer_weights(adapter):
    tensors = adapter.tensors()
    names = [name[:-2] for name in tensors if name.endswith(".a")]
    return sum(tensors[f"{name}.a"].shape[1] * len(tensors[f"{name}.b"]) for name in names)


def test_the_command_makes_a_smaller_finder_that_answers_alike(teach, tmp_path, monkeypatch):
    monkeypatch.setattr(HeldOut, "from_store", lambda store: HeldOut(["A test sentence."]))
    first, second = teach(ROBERTA), teach(DEBERTA)
    text, output = tmp_path / "text.txt", tmp_path / "small"
    text.write_text("Prices soared today.\n\nBirds sing loudly.\n\nA test sentence!")
    command = ["train", "small-finder", text, "--output", output, "--share", 0.6, "--epochs", 40]
    command += ["--teacher", first.folder, "--teacher", second.folder]
    assert "passages: 2 " in CliRunner().invoke(main, list(map(str, command))).output
    share = layer_weights(Adapter.open(output, "finder")) / layer_weights(first)
    assert share == pytest.approx(0.6, abs=0.1)
    assert [each.text for each in Interpreter(finder=output).find(text.read_text()[:40])] == [
        "soared"
    ]
    assert sorted(path.name for path in output.iterdir()) == ["adapter.safetensors", "model.json"]


def test_an_interrupted_run_keeps_its_labels_and_rounds(teach, tmp_path, monkeypatch):
    teacher = teach(ROBERTA)

    def distil(name):
        examples = distillation.gather(["Prices soared today."], HeldOut([]))
        return distillation.distil(
            [teacher], examples, tmp_path / name, share=0.6, epochs=2, seed=0
        )

    whole, fit, rounds = distil("whole"), distillation.fit, []

    def interrupted(*arguments, **options):
        rounds.append(arguments)
        if len(rounds) == 2:
            raise KeyboardInterrupt
        return fit(*arguments, **options)

    monkeypatch.setattr(distillation, "fit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        distil("resumed")
    monkeypatch.setattr(distillation, "WordScorer", None)
    resumed = distil("resumed")
    assert (resumed.digest, len(rounds)) == (whole.digest, 4)
    ids, picks, expected = (resumed.tensors()[f"check.{n}"] for n in ("ids", "picks", "output"))
    (found,) = Network(ensure_prepared(resumed, "float32")).run([ids.tolist()], [picks.tolist()])
    np.testing.assert_allclose(found, expected, atol=0.15)


def test_pruning_drops_the_neurons_that_nothing_reads(tiny_bases):
    backbone, ids = Backbone(ROBERTA).eval(), [list(range(5, 25))]
    reader = backbone.adapters["encoder.layer.1.output.dense"]
    reader.frozen[:, 16:] = 0
    before = backbone(ids)
    probes = ((backbone(ids) * torch.randn(before.shape)).sum() for _ in range(3))
    prune(backbone, probes, 1 - 48 * 64 / (4 * 32 * 256))
    assert reader.inputs.tolist() == list(range(16))
    torch.testing.assert_close(backbone(ids), before, atol=0.1, rtol=0)


@pytest.mark.parametrize(
    ("base", "texts", "cause"),
    [(DEBERTA, ["Prices soared."], "first teacher"), (ROBERTA, [" "], "no sentences")],
)
def test_an_unusable_teacher_or_text_is_named(teach, tmp_path, base, texts, cause):
    teacher = teach(base)
    with pytest.raises(InputError, match=cause):
        examples = distillation.gather(texts, HeldOut([]))
        distillation.distil([teacher], examples, tmp_path / "small", share=0.5, epochs=1, seed=0)
