import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from plainsay.cli.main import main

TEXT = "Prices soared. He is a fox."


def rows_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_view_brackets_metaphors_and_says_what_it_does_not_know(cli):
    assert cli(TEXT).stdout == (
        "Prices [soared]. He is a [fox].\n"
        "  soared  = rose  (verb)\n"
        "  fox     meaning not known (verb)\n"
        "Plainly: Prices rose. He is a fox.\n"
    )


def test_the_view_is_coloured_on_request_and_never_passes_on_control_codes(cli):
    shown = cli("find", "Prices soared \x1b]0;title\x07", FORCE_COLOR="1", NO_COLOR=None).stdout
    assert "\x1b[33m" in shown and "[soared]" not in shown
    assert "\x1b]" not in shown and "\x07" not in shown
    assert "\x1b" not in cli("find", TEXT, FORCE_COLOR="1", NO_COLOR="1").stdout


def test_an_argument_a_pipe_and_a_file_agree(cli):
    Path("a.txt").write_text(TEXT)
    found = [
        json.loads(result.stdout)["metaphors"]
        for result in (
            cli("find", TEXT, "--format", "json"),
            cli("find", "--format", "json", pipe=TEXT),
            cli("find", "-i", "-", "--format", "json", pipe=TEXT.encode("utf-16")),
            cli("find", "-i", "a.txt", "--format", "json"),
        )
    ]
    assert [TEXT[each["start"] : each["end"]] for each in found[0]] == ["soared", "fox"]
    assert found == [found[0]] * 4


def test_empty_text_gives_an_empty_result(cli):
    assert cli("explain", "").stdout == cli("rewrite", pipe="").stdout == ""
    assert rows_of(cli("find", "", "-f", "jsonl")) == [{"text": "", "metaphors": []}]


@pytest.mark.parametrize("command", ["find", "explain", "rewrite"])
def test_input_with_no_text_is_reported(cli, command):
    assert "no text" in cli(command, pipe=" \n").stderr
    assert "no text" not in cli(command, pipe=TEXT).stderr + cli(command, TEXT).stderr


def test_all_reaches_the_finder(cli):
    assert "[in]" in cli("find", "--all", "in May").stdout
    assert "No metaphors found" in cli("find", "in May").stdout


@pytest.mark.parametrize("piped", [False, True])
def test_bad_rows_are_reported_by_line_and_keep_their_place(cli, piped):
    lines = (
        '{"id": 1, "text": "It soared"}\n{oops\n\n{"id": 3}\n{"text": "Bonjour"}\n{"text": "ok"}\n'
    )
    Path("a.jsonl").write_text(lines)
    source = () if piped else ("-i", "a.jsonl")
    result = cli("find", *source, "-f", "jsonl", pipe=lines, status=1)
    rows = rows_of(result)
    assert ["error" in row for row in rows] == [False, True, True, True, False]
    assert (rows[0]["id"], rows[1]["raw"], rows[2]["id"]) == (1, "{oops", 3)
    assert all(f"line {number}:" in result.stderr for number in (2, 4, 5))
    assert "3 of 5 failed" in result.stderr


def test_odd_values_in_other_fields_survive(cli):
    row = {"text": "It soared", "half": "\ud83d", "big": 10**30, "nested": {"a": [None]}}
    [out] = rows_of(cli("find", "-f", "jsonl", pipe=json.dumps(row)))
    assert {name: out[name] for name in row} == row


def test_grade_ranks_arguments_and_keeps_the_order_of_rows(cli):
    shown = cli("grade", "He is a fox", "He owns one", "He is cunning").stdout
    assert shown == "He is a fox\n  3.5  yes  He is cunning\n  1.5  no   He owns one\n"
    Path("a.csv").write_text("Text,Candidate,grade\nA fox,It is red,2\nA fox,It is cunning,4\n")
    rows = rows_of(cli("grade", "-i", "a.csv", "-f", "jsonl"))
    assert [(row["input_grade"], row["grade"]) for row in rows] == [("2", 1.5), ("4", 3.5)]


def test_settings_reach_the_interpreter(cli, made):
    Path("model").mkdir()
    Path("terms.txt").write_text("bear market\n")
    cli("grade", "a", "b", "--model", "model", "--threads", "1")
    assert made[-1].settings == {"grader": Path("model"), "threads": 1}
    cli("rewrite", "a", "--caution", "0", "--glossary", "terms.txt", "--finder", "model")
    assert made[-1].settings.keys() == {"caution", "glossary", "finder"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["find", "Bonjour"], "not English"),
        (["find", "a.txt"], "put --input before it"),
        (["fnid", "some text"], "in quotes"),
        (["find", "text", "-i", "a.txt"], "not both"),
        (["find", "-i", "missing.txt"], "does not exist"),
        (["find", "-i", "a.txt", "--column", "text"], "not a table"),
        (["find", "-i", "a.txt", "-o", "out.docx"], "cannot write"),
        (["find", "-i", "a.txt", "-o", "nowhere/out.json"], "does not exist"),
        (["find", "-i", "a.txt", "--by", "year"], "HTML report"),
        (["find", "-i", "a.txt", "--by", "year", "-o", "r.html"], "no column 'year'"),
        (["rewrite", "-i", "a.txt", "-o", "out.html"], "cannot write"),
        (["grade", "only a metaphor"], "at least one candidate"),
        (["grade", "a fox", " "], "empty"),
        (["explain", "text", "--endpoint-model", "m"], "needs --endpoint"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(cli, arguments, message):
    Path("a.txt").write_text(TEXT)
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code and message in result.stderr
    assert [path.name for path in Path().iterdir()] == ["a.txt"]


def test_a_missing_extra_names_its_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    assert '".[files]"' in cli("find", TEXT, "-o", "out.xlsx", status=1).stderr


def test_help_imports_no_heavy_package():
    script = (
        "import sys, plainsay.cli.commands.text\n"
        "print(*{'numpy', 'onnxruntime', 'chardet', 'jinja2', 'tqdm', 'lxml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
