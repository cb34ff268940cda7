"""The command line with the real models must say what the Python API says."""

import json

import docx
import pytest
from click.testing import CliRunner

from plainsay.cli.main import main
from plainsay.formats.reading import read_document

TEXT = (
    "The scandal torpedoed her campaign, and Zoë’s support melted away. "
    "Prices soared while the minister spilled the beans about the plan. "
    "The board kicked off its review in May."
)


@pytest.fixture
def run(interpreter, monkeypatch, tmp_path):
    monkeypatch.setattr("plainsay.pipeline.interpreter.Interpreter", lambda: interpreter)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, pipe=None: CliRunner().invoke(main, arguments, pipe)


@pytest.mark.parametrize(
    "saved",
    [TEXT.encode("cp1252"), TEXT.encode("utf-16"), TEXT.replace(" her ", " her\r\n").encode()],
    ids=["windows-1252", "utf-16", "hard-wrapped"],
)
def test_saved_forms_give_the_same_metaphors(run, interpreter, saved):
    row = json.loads(run("find", "-f", "json", pipe=saved).stdout)
    found = [row["text"][each["start"] : each["end"]].split() for each in row["metaphors"]]
    assert found and found == [metaphor.text.split() for metaphor in interpreter.find(TEXT)]


@pytest.mark.parametrize("command", ["explain", "find", "paraphrase", "grade", "rewrite"])
def test_every_command_keeps_good_rows_around_a_bad_one(run, command):
    good = json.dumps({"text": TEXT, "start": 12, "end": 21, "candidate": "It ruined her."})
    result = run(command, "-f", "jsonl", pipe=f"{good}\n{{oops\n{good}\n")
    first, bad, last = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1 and "line 2" in bad["error"]
    assert first == last and "error" not in first


def test_accepting_the_tracked_changes_gives_the_rewritten_text(run, interpreter):
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.save("draft.docx")
    assert run("rewrite", "-i", "draft.docx", "-o", "plain.docx").exit_code == 0
    assert read_document("plain.docx").text == interpreter.rewrite(TEXT) != TEXT
