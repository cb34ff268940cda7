import numpy as np
import pytest
import torch
import transformers
from click.testing import CliRunner

from plainsay import Interpreter
from plainsay.cli.main import main
from plainsay.datasets import written
from plainsay.datasets.leakage import HeldOut
from plainsay.grade.precedents import KEYS, RIGHT, WRONG, Precedents, edit_keys
from plainsay.models import manifest
from plainsay.models.adapter import Adapter
from plainsay.models.cache import ensure_prepared
from plainsay.models.loading import Runtime
from plainsay.models.network import Network
from plainsay.propose.masked import MaskedModel
from plainsay.protocols import Slot
from plainsay.training import loop
from plainsay.training.finder import targets as finder_data
from plainsay.training.finder import task as finder
from plainsay.training.grader import task as grader
from plainsay.training.grader.sources import Rated
from plainsay.training.judge import sources as judge_data
from plainsay.training.proposer import task as proposer
from plainsay.training.proposer.ranker import fit_weights
from plainsay.training.proposer.sources import Answered


def test_test_sentences_are_dropped_whatever_their_case_and_punctuation():
    held_out = HeldOut([" He does n't grasp it ."])
    assert held_out.drop(["he doesn’t grasp it", "He grasps it."], str) == ["He grasps it."]


def test_the_written_examples_all_parse():
    sentences = written.read_marked("train") + written.read_marked("dev")
    assert not [each.text for each in sentences if set(each.text) & set("[]{}|")]
    (mark,) = written.parse_marked("An [icy|a|cold;hostile|warm] look.").marks
    assert mark == written.MarkedSpan(3, 6, "a", ("cold", "hostile"), ("warm",))


@pytest.mark.parametrize("base", [manifest.ROBERTA, manifest.DEBERTA])
def test_the_graph_computes_what_transformers_does(tiny_bases, tmp_path, base):
    model = transformers.AutoModel.from_pretrained(tiny_bases[base.repository])
    # 300 tokens reach the distances that DeBERTa puts in shared buckets.
    sequences = [np.random.default_rng(n).integers(5, 999, n).tolist() for n in (3, 300, 17, 17)]
    with torch.no_grad():
        expected = [model(torch.tensor([ids])).last_hidden_state[0].numpy() for ids in sequences]
    known = {"check.ids": sequences[0], "check.picks": [0, 1, 2], "check.output": expected[0]}
    tensors = {name: np.array(value) for name, value in known.items()}
    adapter = Adapter.write(tmp_path / "model", "finder", base, tensors, {})
    for precision, tolerance in (("float32", 0.01), ("int8", 0.2)):
        found = Network(ensure_prepared(adapter, precision)).run(sequences)
        np.testing.assert_allclose(np.concatenate(found), np.concatenate(expected), atol=tolerance)


def test_the_finder_learns_a_users_annotations(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(written, "read_marked", lambda split: [])
    monkeypatch.setattr(finder, "LEARNING_RATE", 1e-2)
    labels, model = tmp_path / "labels.txt", tmp_path / "finder"
    labels.write_text("Prices\t0\nsoared\t1\ntoday\t0\n\nBirds\t0\nsing\t0\n")
    train = ["train", "finder", "--annotations", labels, "--output", model, "--epochs", 40]
    assert CliRunner().invoke(main, list(map(str, train))).exit_code == 0
    found = Interpreter(finder=model).find("Prices soared today", all_words=True)
    assert [metaphor.text for metaphor in found] == ["soared"]
    evaluate = ["evaluate", "finder", "--annotations", str(labels), "--model", str(model)]
    assert "1.000" in CliRunner().invoke(main, evaluate).output
    assert "already holds a model" in CliRunner().invoke(main, list(map(str, train))).output


def test_an_interrupted_run_resumes_to_the_same_model(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_STEPS_PER_CHECKPOINT", 2)
    epochs = [[finder_data.from_marked(written.parse_marked("Costs [soared|v|rose]."))]] * 5
    whole = finder.train_finder(epochs, tmp_path / "whole", seed=1)
    steps, original = [], finder.FinderTask.loss

    def loss(task, batch):
        steps.append(task.training)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return original(task, batch)

    monkeypatch.setattr(finder.FinderTask, "loss", loss)
    with pytest.raises(KeyboardInterrupt):
        finder.train_finder(epochs, tmp_path / "resumed", seed=1)
    assert finder.train_finder(epochs, tmp_path / "resumed", seed=1).digest == whole.digest
    assert sum(steps) == 4 + 3


def test_the_proposer_learns_an_answer(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(proposer, "LEARNING_RATE", 2e-2)
    epochs = [[Answered("Costs soared.", 6, 12, {"rose": 1})]] * 60
    adapter = proposer.train_language_model(epochs, tmp_path / "proposer", seed=0)
    (guesses,) = MaskedModel(adapter, Runtime()).guess([Slot("Costs soared.", 6, 12, "verb")])
    assert "rose" in guesses.likeliest


def test_the_grader_learns_a_ranking(tiny_bases, tmp_path, monkeypatch):
    monkeypatch.setattr(grader, "LEARNING_RATE", 1e-2)
    epochs = [[Rated("Costs soared", {"Costs rose": 1, "Costs fell": 0})]] * 60
    grader.train_cross_encoder(epochs, tmp_path / "grader", seed=0)
    grades = Interpreter(grader=tmp_path / "grader").grade(
        "Costs soared", ["Costs fell", "Costs rose"]
    )
    assert [(g.candidate, g.is_paraphrase) for g in grades] == [
        ("Costs rose", True),
        ("Costs fell", False),
    ]


def test_the_ranker_weighs_the_feature_that_marks_answers():
    features = np.array([[1, 0], [0, 1], [0, 0]], np.float32)
    useful, misleading = fit_weights([(features, np.array([1, 0, 0], np.float32))])
    assert useful > 0 > misleading


def test_precedents_carry_to_other_forms_and_count_most_among_the_same_neighbours():
    row = {"edits": [["rose", "right"], ["fell", "reversed"]]}
    remembered = Precedents(judge_data.precedents([(Slot("Costs soared.", 6, 12, "verb"), row)]))
    alike, unlike = Slot("Costs soar.", 6, 10, "verb"), Slot("It Soars up", 3, 8, "verb")
    asked = [(alike, "rise"), (unlike, "rises"), (unlike, "falls"), (alike, "go")]
    counts = np.expm1(remembered.evidence([edit_keys(*each) for each in asked])).round()
    by_outcome = counts.reshape(len(asked), KEYS, -1).sum(axis=1)
    assert by_outcome[:, [RIGHT, WRONG]].tolist() == [[3, 0], [1, 0], [0, 1], [0, 0]]
