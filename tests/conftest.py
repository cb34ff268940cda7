import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

# Loaded now, or it would take a test's stand-in for the Interpreter and keep it.
import plainsay.study.corpus  # noqa: F401
from plainsay import Interpreter

settings.register_profile("plainsay", derandomize=True, deadline=None, database=None)
settings.load_profile("plainsay")

# A shell's background job ignores Ctrl-C, and so would the jobs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def interpreter():
    """The shipped models. The first run downloads their bases."""
    return Interpreter()


@pytest.fixture(scope="session")
def program():
    """Gives the path of a program. Without it a test is skipped, or fails in CI."""

    def find(name):
        if path := shutil.which(name):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def libreoffice(program, tmp_path_factory):
    """Opens files in LibreOffice, saves them as `to`, and gives the paths of the new files.

    `to` is what --convert-to takes, such as "pdf", "fodt" or "csv". Starting takes seconds, so
    pass all the files at once.
    """
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('office').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to"]

    def convert(to, *paths):
        folder = tmp_path_factory.mktemp("converted")
        subprocess.run(
            [*command, to, "--outdir", folder, *paths], check=True, capture_output=True, timeout=300
        )
        made = [folder / f"{Path(path).stem}.{to.partition(':')[0]}" for path in paths]
        assert all(path.exists() for path in made), "LibreOffice could not open a file"
        return made

    return convert
