import os

import pytest
from click.testing import CliRunner

from plainsay.cli.main import main
from plainsay.errors import ModelError
from plainsay.patterns.arguments import parser
from plainsay.search.engine import open_index

# "Enforce" shares the patterns of "impose". "Lift" fills one of them, but has others of its own.
SENTENCES = [
    *(f"Court {number} imposed this decision." for number in range(6)),
    *(f"Agency {number} enforces this decision." for number in range(4)),
    "Senate 1 lifted this decision.",
    *(f"Senate {number} lifted every decision early." for number in range(9)),
    "Mayor 1 brushed aside this decision.",
    "Mayor 2 brushed this decision aside.",
    "It is this decision, not another.",
    "They regard this decision.",
    "A decision was enforced by the police.",
    *(f"Ruling {number} was upheld." for number in range(3)),
    *(f"Judge {number} would impose, enforce or regard a fine." for number in range(40)),
    *(f"Lift {number} takes this floor, then this one." for number in range(40)),
    *(f"Decision {number} came late." for number in range(40)),
    *(f"Painter {number} brushed aside a curtain." for number in range(10)),
]


@pytest.fixture(scope="session")
def small_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    open_index(folder, create=True).add(SENTENCES)
    return folder


@pytest.fixture(scope="session")
def spacy_model():
    try:
        return parser()
    except ModelError as error:
        in_ci = os.environ.get("CI") or os.environ.get("PLAINSAY_TEST_SERVICES")
        (pytest.fail if in_ci else pytest.skip)(str(error))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
