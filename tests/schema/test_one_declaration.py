"""A field or an option that is declared in one place reaches every front."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import plainsay

FIELDS = """\
    tone: Annotated[str, Shown("Its tone.")] = "wry"
    gist: Annotated[str | None, Shown("In short.", by=("explain", "paraphrase"))] = "rose"
    echo: Annotated[
        str | None, Shown("Again.", by=("find", "explain", "paraphrase"), option="loud")
    ] = "oh"
"""
OPTION = """\
    loud: Annotated[bool, Option("Be loud.", per_request=True)] = False
"""


def insert_before(path, marker, lines):
    before, found, after = path.read_text("utf-8").partition(marker)
    assert found
    path.write_text(before + lines + found + after, "utf-8")


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """What each front gives in a copy of the package that has the lines above."""
    folder = tmp_path_factory.mktemp("changed")
    package = folder / "plainsay"
    skipped = shutil.ignore_patterns("adapters", "training", "__pycache__")
    shutil.copytree(Path(plainsay.__file__).parent, package, ignore=skipped)
    insert_before(package / "results.py", "    def as_highlight", FIELDS)
    insert_before(package / "pipeline" / "options.py", "    def __post_init__", OPTION)
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("ask_every_front.py")],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "front", ["json", "csv", "xlsx", "concordance", "parquet", "http", "spacy"]
)
def test_each_command_shows_the_fields_that_name_it(seen, front):
    expected = {
        "find": {"tone": "wry"},
        "explain": {"tone": "wry", "gist": "rose"},
        "paraphrase": {"gist": "rose"},
    }
    assert {"find", "explain"} <= seen[front].keys()
    for command, (plain, loud) in seen[front].items():
        assert (plain, loud) == (expected[command], expected[command] | {"echo": "oh"})


def test_openapi_and_help_describe_them(seen):
    models = seen["openapi"]
    assert models["ExplainMetaphor"]["properties"]["gist"]["description"] == "In short."
    assert "gist" in models["ParaphraseAnswer"]["properties"]
    assert "gist" not in models["FindMetaphor"]["properties"]
    assert "loud" in models["FindBatchRequest"]["properties"]
    assert all("Be loud." in text for text in seen["help"])


def test_reviews_save_them_and_open_without_them(seen):
    assert seen["new mark"] == seen["older mark"] == {"tone": "wry", "gist": "rose", "echo": "oh"}
