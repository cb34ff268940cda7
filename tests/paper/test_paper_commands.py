import json
import shutil

import pytest
from click.testing import CliRunner

from plainsay.cli.main import main
from plainsay.grade.paper.loading import load_grader

pytest.importorskip("torch", reason="needs the train extra")
CORPUS = "bizzoni-lappin/metaphor_paraphrase_corpus.txt"
QUICK = ("--epochs", 1, "--folds", 2, "--seeds", 2, "--variant", "cosine", "--variant", "published")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_train_names_the_rogue_and_writes_a_folder_that_stands_alone(tmp_path, vectors_file):
    ratings = tmp_path / "ratings.csv"
    rows = [f"A dream,{w},{i},3" for i, w in enumerate(["awful", "dull", "nice", "great"], 1)]
    ratings.write_text("\n".join(["text,candidate,rater_1,rater_2", *rows]))
    copy = tmp_path / "vectors.txt"
    shutil.copy(vectors_file, copy)
    result = run(
        "train", "bizzoni-lappin", ratings, "--vectors", copy, "--output", tmp_path / "model"
    )
    assert result.exit_code == 0, result.output
    assert "dropped rater 'rater_2'" in result.stderr
    copy.unlink()
    # Neither word was in the training data.
    grades = load_grader(tmp_path / "model").grade([("A dream", "town"), ("A dream", "song")])
    assert grades[0].grade != grades[1].grade


def test_grade_loads_the_folder(tmp_path, toy_data, vectors_file):
    run("train", "bizzoni-lappin", "--data", toy_data, "--vectors", vectors_file, "-o", tmp_path)
    pair = "The job was a dream", "The job was great"
    result = run("grade", *pair, "--model", tmp_path, "--format", "jsonl")
    assert result.exit_code == 0, result.output
    expected = load_grader(tmp_path).grade([pair])[0].grade
    assert abs(json.loads(result.stdout)["grade"] - expected) < 0.01


def test_train_does_not_overwrite_another_model(tmp_path, toy_data, vectors_file):
    card = '{"stage": "finder", "format_version": 1}'
    (tmp_path / "model.json").write_text(card)
    result = run(
        "train", "bizzoni-lappin", "--data", toy_data, "--vectors", vectors_file, "-o", tmp_path
    )
    assert result.exit_code == 1
    assert "another kind of model" in result.stderr
    assert (tmp_path / "model.json").read_text() == card


def test_the_papers_figures_appear_only_beside_its_own_corpus(toy_data, vectors_file):
    command = "evaluate", "bizzoni-lappin", "--vectors", vectors_file, *QUICK
    public, own = run(*command, "--data", toy_data), run(*command, toy_data / CORPUS)
    assert "0.752 / 0.746" in public.stdout
    assert "0.670 / 0.553 / 0.545" in public.stdout
    assert "Swapped" in own.stdout
    assert "Paper," not in own.stdout


def test_evaluate_averages_over_seeds(toy_data, vectors_file):
    def pearson(*options):
        command = "evaluate", "bizzoni-lappin", "--vectors", vectors_file, "--data", toy_data
        report = json.loads(run(*command, *QUICK, "--format", "json", *options).stdout)
        return next(s["value"] for s in report["results"][1]["scores"] if s["name"] == "Pearson")

    first, second = pearson("--seeds", 1), pearson("--seeds", 1, "--seed", 1)
    assert first != second
    assert abs(pearson() - (first + second) / 2) < 1e-9


def test_the_authors_split_trains_on_one_file_and_scores_the_other(
    tmp_path, toy_data, vectors_file
):
    blocks = (toy_data / CORPUS).read_text().split("\n\n")
    # The test sets' grades are reversed, so learning the training sets well scores badly.
    test = "\n\n".join(blocks[9:]).translate(str.maketrans("1234", "4321"))
    (folder := tmp_path / "bizzoni-lappin").mkdir()
    (folder / "mean_corpus_train.txt").write_text("\n\n".join(blocks[:9]))
    (folder / "mean_corpus_test.txt").write_text(test)
    command = "evaluate", "bizzoni-lappin", "--vectors", vectors_file, "--authors-split"
    options = "--data", tmp_path, "--variant", "no-lstm", "--epochs", 60, "--seeds", 2
    report = json.loads(run(*command, *options, "--format", "json").stdout)
    assert report["split"] == "the authors' 9 training and 3 test sets"
    [result] = report["results"]
    assert len(result["fold_accuracies"]) == 2
    assert next(s["value"] for s in result["scores"] if s["name"] == "Pearson") < -0.5
    assert "neither RATINGS nor --folds" in run(*command, "--folds", 3).stderr
