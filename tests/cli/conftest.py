import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from plainsay.cli.main import main

STAND_IN = Path(__file__).with_name("word_list_interpreter.py")


@pytest.fixture
def stand_in_script():
    return STAND_IN


@pytest.fixture
def made():
    """The stand-in interpreters that `cli` has built."""
    return []


@pytest.fixture
def word_list_class():
    return runpy.run_path(str(STAND_IN))["WordListInterpreter"]


@pytest.fixture
def cli(monkeypatch, tmp_path, made, word_list_class):
    """Runs the command line in an empty folder, with a word list in place of the models."""

    def build(**settings):
        made.append(word_list_class(**settings))
        return made[-1]

    def invoke(*arguments, pipe=None, status=0, **environment):
        result = CliRunner().invoke(main, arguments, pipe, environment, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    monkeypatch.setattr("plainsay.pipeline.interpreter.Interpreter", build)
    monkeypatch.chdir(tmp_path)
    return invoke
