import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from plainsay.search.engine import open_index

SENTENCE = "They [imposed] the decision."


@pytest.fixture
def mine(command, small_index):
    def run(*arguments, **expected):
        options = "--method", "patterns", "--corpus", small_index
        return command("paraphrase", *arguments, *options, **expected)

    return run


def test_files_folders_and_compressed_rows_are_indexed_and_added_to(command):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("They took\nthe decision. We did not.")
    Path("rows.jsonl.gz").write_bytes(gzip.compress(b'{"id": 1, "speech": "It was upheld."}\n'))
    assert "Added 2 " in command("corpus", "index", "notes", "-o", "out", "--sample", 0).stdout
    command("corpus", "index", "rows.jsonl.gz", "--column", "speech", "-o", "out", "--sample", 0)
    expected = {"They took the decision.", "We did not.", "It was upheld."}
    assert set(open_index("out").sample()) == expected


@pytest.mark.parametrize(
    ("content", "output", "message"),
    [
        ('{"text": "It was upheld."}\n{"text": ', "out", "line 2"),
        ('{"text": ""}', "out", "no sentences"),
        ('{"text": "It was upheld."}', "in/out", "Put it elsewhere"),
    ],
)
def test_bad_input_stops_the_indexing(command, content, output, message):
    Path("in").mkdir()
    Path("in/rows.jsonl").write_text(content)
    assert message in command("corpus", "index", "in", "-o", output, "--sample", 0, code=1).stderr


def test_preferences_are_learned_from_the_corpus(command, spacy_model, monkeypatch):
    nouns = "apple pear plum cake loaf egg pie nut bean fig "
    nouns += "car bus van truck cart train taxi tram jeep boat"
    lines = [
        f"They {'ate' if at < 10 else 'drove'} the {noun} in {year}."
        for at, noun in enumerate(nouns.split())
        for year in range(1990, 1996)
    ]
    Path("corpus.txt").write_text("\n".join(lines))
    assert "ready-made" in command("corpus", "index", "corpus.txt", "-o", "out").stdout
    monkeypatch.setattr("plainsay.patterns.learning.FEWEST_PAIRS", 100)
    assert "20 nouns in 2 classes" in command("corpus", "learn", "out").stdout
    classes = json.loads(open_index("out").read_preferences())["classes"]
    assert classes["apple"] == classes["pear"] != classes["bus"]


def test_a_sentence_gets_inflected_answers_with_their_evidence(mine, spacy_model):
    shown = mine(SENTENCE).stdout
    assert "impose + decision (object): 6 sentence(s) read" in shown
    assert ". enforced" in shown
    assert "M this A (4)" in shown
    assert "enforces this decision." in shown


def test_the_trace_shows_every_stage(mine):
    shown = mine("--verb", "imposed", "--noun", "decisions", "--trace").stdout
    assert ["Baseline", "SP", "SP-LexSub"] in [line.split() for line in shown.splitlines()]
    assert "Senate 1 lifted this decision." in shown
    options = "--system", "sp", "--trace", "--format", "json", "--top", 1
    row = json.loads(mine("--verb", "impose", "--noun", "decision", *options).stdout)
    assert list(row["trace"]["rankings"]) == ["baseline", "sp"]
    assert row["trace"]["candidates"]["enforce"]["patterns"]["M this A"] == 4
    assert len(row["paraphrases"]) == 1


def test_neighbours_and_the_published_method_run_and_a_rare_pair_is_flagged(mine):
    pair = "--verb", "impose", "--noun", "decision", "--trace"
    assert ". enforce" in mine(*pair, "--system", "neighbours").stdout
    row = json.loads(mine(*pair, "--system", "neighbours", "--format", "json").stdout)
    assert list(row["trace"]["rankings"]) == ["baseline", "neighbours"]
    row = json.loads(mine(*pair, "--as-published", "--format", "json").stdout)
    assert "enforce" in [each["text"] for each in row["paraphrases"]]
    assert "too rare" in row["note"]


def test_a_pair_that_the_corpus_lacks_is_stated_plainly(mine):
    pair = "--verb", "stir", "--noun", "excitement"
    assert "no sentence with 'stir' and 'excitement'" in mine(*pair).stdout
    row = json.loads(mine(*pair, "--format", "jsonl").stdout)
    assert row["paraphrases"] == []
    assert "no sentence" in row["note"]


def test_rows_go_in_and_out_in_order(mine, spacy_model):
    rows = [
        {"id": 1, "text": "They imposed the decision.", "start": 5, "end": 12},
        {"id": 2, "text": "The news stirred excitement.", "start": 9, "end": 16},
        {"id": 3, "text": "He is a fox.", "start": 8, "end": 11},
    ]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = mine("--input", "rows.jsonl", "--format", "jsonl", "--system", "baseline")
    first, *rest = map(json.loads, result.stdout.splitlines())
    assert first["paraphrases"][0]["text"] == "enforced"
    assert rest == [{**row, "paraphrases": [], "meaning": None} for row in rows[1:]]
    assert "no sentence with 'stir'" in result.stderr


def test_a_span_without_a_pair_names_the_way_out(mine, spacy_model):
    assert "--verb, --noun" in mine("They [killed] it.", code=1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SENTENCE, "--trace"], "needs --method patterns"),
        ([SENTENCE, "--method", "patterns"], "needs --corpus"),
        ([SENTENCE, "--method", "patterns", "--grader", "."], "no part in"),
    ],
)
def test_options_that_would_be_ignored_are_refused(command, arguments, message):
    assert message in command("paraphrase", *arguments, code=2).stderr


def test_the_default_method_starts_without_the_corpus_code():
    code = "import sys, plainsay.cli.commands.paraphrase; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"plainsay.patterns", "plainsay.search", "spacy", "tantivy"} & set(loaded)


def test_the_default_method_end_to_end_with_and_without_a_corpus(command, small_index, spacy_model):
    asked = "paraphrase", SENTENCE, "--format", "json", "--top", 20
    alone = json.loads(command(*asked).stdout)["paraphrases"]
    assert alone
    assert not any("evidence" in each for each in alone)
    combined = json.loads(command(*asked, "--corpus", small_index).stdout)["paraphrases"]
    assert {each["text"]: each for each in combined}["enforced"]["evidence"]
