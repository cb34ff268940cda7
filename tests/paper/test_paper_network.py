import json

import numpy as np
import pytest

from plainsay.datasets.ratings import RatedSet
from plainsay.errors import InputError, ModelError
from plainsay.grade.paper.graders import CosineGrader
from plainsay.grade.paper.loading import load_grader, save_grader
from plainsay.grade.paper.variants import NETWORKS, VARIANTS
from plainsay.grade.paper.vectors import WordVectors
from plainsay.training.grader.paper import train_grader

torch = pytest.importorskip("torch", reason="needs the train extra")
from plainsay.grade.paper.network import CnnLstm, WordConvolution  # noqa: E402


def test_has_as_many_parameters_as_the_authors_notebook(vectors):
    network = CnnLstm(vectors, NETWORKS["published"])
    assert sum(each.numel() for each in network.parameters() if each.requires_grad) == 41_701


@pytest.mark.parametrize("dilation", [1, 2])
def test_the_fast_convolution_is_a_convolution(vectors, dilation):
    torch.manual_seed(0)
    layer, table = WordConvolution(300, 7, dilation), torch.from_numpy(vectors.table)
    rows = torch.randint(len(table), (5, 25))
    fast, plain = layer.over_words(rows, table), layer(table[rows].transpose(1, 2)).transpose(1, 2)
    torch.testing.assert_close(fast, plain)
    gradients = [torch.autograd.grad(each.square().sum(), layer.weight) for each in (fast, plain)]
    torch.testing.assert_close(*gradients)


def test_learns_to_rank_sets_that_it_has_not_seen(toy_sets, vectors):
    grader = train_grader(toy_sets[:10], vectors, epochs=150)
    for rated in toy_sets[10:]:
        assert [grade.is_paraphrase for grade in grader.grade(rated.pairs)] == rated.labels


@pytest.mark.parametrize(
    ("variant", "ignores"), [("published", True), ("multiply", False), ("aligner-combined", False)]
)
def test_only_concatenation_ranks_without_regard_to_the_metaphor(
    toy_sets, vectors, variant, ignores
):
    grader = train_grader(toy_sets, vectors, variant, epochs=1)
    gaps = []
    for metaphor in "The job was a dream", "awful awful town":
        scores = np.array(grader.scores([(metaphor, c) for c in toy_sets[0].candidates]))
        gaps.append(np.diff(np.log(scores / (1 - scores))))
    assert np.allclose(*gaps, atol=1e-6) == ignores


def test_the_seed_fixes_the_model(toy_sets, vectors):
    versions = [train_grader(toy_sets, vectors, epochs=1, seed=s).version for s in (1, 1, 2)]
    assert versions[0] == versions[1] != versions[2]


def test_the_baseline_is_the_cosine_of_mean_vectors_with_a_fitted_threshold():
    vectors = WordVectors(["x", "y"], np.array([[0.0, 0], [1, 0], [0, 1]]))
    rated = RatedSet("x", ("x x", "x y", "y"), (4, 2, 1))
    cosines = 2 * np.array(CosineGrader(vectors).scores([*rated.pairs, ("x", "unknown")])) - 1
    np.testing.assert_allclose(cosines, [1, 0.5**0.5, 0, 0])
    grades = train_grader([rated], vectors, "cosine").grade(rated.pairs)
    assert [grade.is_paraphrase for grade in grades] == [True, False, False]


def test_training_needs_both_labels(vectors):
    with pytest.raises(InputError, match="some grades above 2"):
        train_grader([RatedSet("m", ("a", "b"), (3, 4))], vectors)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_saved_grader_gives_the_same_grades(tmp_path, toy_sets, vectors, variant):
    grader = train_grader(toy_sets, vectors, variant, epochs=1)
    save_grader(grader, tmp_path, {})
    pairs = [*toy_sets[0].pairs, ("???", "zzz"), ("dream " * 99, "unused")]
    loaded = load_grader(tmp_path)
    assert loaded.grade(pairs) == grader.grade(pairs)
    assert all(1 <= grade.grade <= 4 for grade in loaded.grade(pairs))
    assert loaded.grade([]) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "newer plainsay"),
        ({"stage": "finder"}, "holds a finder"),
        ({"variant": "no-cnn"}, "damaged"),
        ({"version": "another"}, "damaged"),
        ("weights.safetensors", "damaged"),
        ("words.txt", "damaged"),
        ("model.json", "damaged"),
    ],
)
def test_a_wrong_folder_is_refused(tmp_path, toy_sets, vectors, change, message):
    save_grader(train_grader(toy_sets, vectors, epochs=1), tmp_path, {})
    if isinstance(change, dict):
        card = tmp_path / "model.json"
        card.write_text(json.dumps(json.loads(card.read_text()) | change))
    else:
        (tmp_path / change).write_text("cut")
    with pytest.raises(ModelError, match=message):
        load_grader(tmp_path)
