import csv
import json
import math
from pathlib import Path

import pytest

from plainsay.errors import InputError
from plainsay.evaluation import judging
from plainsay.evaluation.patterns import Outcome, paired_p, score_outcomes
from plainsay.evaluation.patterns_gold import read_gold
from plainsay.patterns.pairs import Pair
from plainsay.results import Metaphor


def test_scores_count_silence_as_a_miss_and_stop_at_rank_five():
    outcomes = [
        Outcome("object", 9, {"A": ["yes", "no"]}, ["yes"]),
        Outcome("object", 5, {"A": ["no", "yes"]}, ["yes"]),
        Outcome("subject", 4, {"A": [*"abcde", "yes"]}, ["yes"]),
        Outcome("subject", 0, {"A": []}, ["yes"]),
    ]
    scores = {score.name: score.value for score in score_outcomes(outcomes, seed=0)}
    assert [scores[f"all: A {name}"] for name in ("coverage", "P@1", "MRR@5")] == [
        0.75,
        0.25,
        0.375,
    ]
    assert scores["held 5+ times: A MRR@5"] == scores["object: A MRR@5"] == 0.75
    assert scores["subject: A MRR@5"] == scores["under 5 sentences: A MRR@5"] == 0
    assert scores["5-19 sentences: A MRR@5"] == 0.75


def test_the_paired_test():
    # Differences 1, 0, 1, 0: t = sqrt(3) on 3 degrees of freedom.
    assert paired_p([0, 0, 0, 1], [1, 0, 1, 1]) == pytest.approx(0.1817, abs=1e-4)
    assert paired_p([0, 1], [0, 1]) == 1


def test_kappa():
    first = dict(enumerate([True] * 25 + [False] * 25))
    second = dict(enumerate([True] * 20 + [False] * 5 + [True] * 10 + [False] * 15))
    assert judging.kappa([first, second]) == pytest.approx(0.4)
    assert math.isnan(judging.kappa([{1: True}, {1: True}]))


def test_a_gold_list_of_pairs_is_scored(command, small_index):
    Path("gold.csv").write_text(
        "Verb,Noun,Relation,Answers\n"
        "imposed,decision,object,Enforced; apply\nmount,tension,subject,rise\n"
    )
    shown = command("evaluate", "patterns", "--corpus", small_index, "--gold", "gold.csv").stdout
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert any(line.startswith("all: Baseline MRR@5 0.500") for line in lines)
    assert any(line.startswith("subject: SP-LexSub coverage 0.000") for line in lines)
    assert any("SP-LexSub - Baseline" in line and "p = " in line for line in lines)


def test_a_gold_list_of_sentences_has_its_answers_inflected(tmp_path, spacy_model):
    row = {"text": "The decision was [imposed].", "answers": ["take", "carried out"]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(row))
    [item] = read_gold(tmp_path / "gold.jsonl")
    assert (item.pair, item.answers) == (
        Pair("impose", "decision", "object"),
        ("taken", "carried out"),
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [("cast,doubt,dobj,raise", "relation"), ("cast,,object,raise", "noun"), ("a,b,,", "answers")],
)
def test_a_bad_gold_row_is_named(tmp_path, row, message):
    (tmp_path / "gold.csv").write_text(f"verb,noun,relation,answers\n{row}\n")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_gold(tmp_path / "gold.csv")


class FindsImposed:
    def find_many(self, texts, keep_going):
        for text in texts:
            at = text.find("imposed")
            yield [Metaphor(at, at + 7, "imposed", 1.0, 0.0, "verb")] if at >= 0 else []


@pytest.fixture
def sheet(command, small_index, spacy_model, monkeypatch):
    monkeypatch.setattr("plainsay.cli.commands.evaluate_patterns.Interpreter", FindsImposed)
    command("evaluate", "patterns", "sheet", "--corpus", small_index, "-o", "sheet.csv", "--top", 5)
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill(name, rows, mark):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows({**row, "correct": mark(row["paraphrase"])} for row in reversed(rows))


def test_a_blind_sheet_goes_out_and_comes_back_scored(command, sheet):
    assert list(sheet[0]) == ["id", "sentence", "paraphrase", "correct"]
    answers = [row["paraphrase"] for row in sheet]
    assert len(answers) == len(set(answers))
    assert {"brushed", "enforced", "lifted", "regarded"} <= set(answers)
    fill("ann.csv", sheet, lambda answer: "Yes" if answer == "enforced" else "no")
    fill("bob.csv", sheet, lambda answer: int(answer in ("enforced", "regarded")))
    fill("cy.csv", sheet, lambda answer: "n")

    def judged(*sheets):
        shown = command("evaluate", "patterns", "judged", *sheets, "--key", "sheet.key.json").stdout
        return " ".join(shown.split())

    assert "all: Baseline P@1 1.000" in judged("ann.csv", "bob.csv")
    # Ann says yes to one of the n answers, and Bob to that and one more.
    kappa = 2 * (len(sheet) - 2) / (3 * len(sheet) - 4)
    assert f"kappa: {kappa:.3f}" in judged("ann.csv", "bob.csv")
    assert "all: Baseline P@1 0.000" in judged("ann.csv", "cy.csv")
    assert "needs a second judge" in judged("ann.csv")


def test_unfinished_or_foreign_sheets_are_refused(command, sheet, small_index):
    fill("short.csv", sheet[1:], lambda answer: "yes")
    fill("other.csv", [{**sheet[0], "id": "r0"}], lambda answer: "yes")
    for name, message in ("sheet", "yes or no"), ("short", "lacks 1"), ("other", "no row 'r0'"):
        arguments = "judged", f"{name}.csv", "--key", "sheet.key.json"
        assert message in command("evaluate", "patterns", *arguments, code=1).stderr
    again = "sheet", "--corpus", small_index, "-o", "sheet.csv"
    assert "exists" in command("evaluate", "patterns", *again, code=1).stderr
