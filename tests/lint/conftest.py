import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from plainsay.cli.main import main

STAGES = Path(__file__).with_name("listed_stages.py")


@pytest.fixture
def stages():
    return runpy.run_path(str(STAGES))


@pytest.fixture
def command():
    """Starts the command line, with the listed stages, in another process."""
    return [sys.executable, str(STAGES)]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository as the working folder, with a cache of its own."""
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PLAINSAY_CACHE", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def write(project):
    def save(name, content):
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def cli(project, stages, monkeypatch):
    def invoke(*arguments, pipe=None, status=0):
        result = CliRunner().invoke(main, arguments, pipe, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    monkeypatch.setattr("plainsay.pipeline.interpreter.Interpreter", stages["build"])
    return invoke


@pytest.fixture
def places(cli):
    """Runs `check`, and gives each finding's path:line:column."""

    def check(*arguments, status=1):
        lines = cli("check", *arguments, status=status).stdout.splitlines()
        return [line.partition(": ")[0] for line in lines]

    return check


@pytest.fixture
def git(project, program):
    def run(*arguments, **options):
        command = [program("git"), "-c", "user.name=A", "-c", "user.email=a@example.org"]
        done = subprocess.run([*command, *arguments], check=True, capture_output=True, **options)
        return done.stdout

    run("init")
    return run
