"""Jobs called from Python, with no command line."""

import json
from pathlib import Path

import pytest

from plainsay import Glossary, InputError
from plainsay.jobs import Files, run_job
from plainsay.rows import Task


@pytest.fixture
def files(tmp_path):
    rows = [{"id": n, "text": "Bonjour" if n == 7 else "It soared"} for n in range(10)]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return Files(str(tmp_path / "in.jsonl"), str(tmp_path / "out.jsonl"))


def test_a_stopped_job_resumes_only_with_the_same_options(files, word_list_class):
    stopped = word_list_class(glossary=Glossary(["fox"]))
    stopped.stop_after = 4
    with pytest.raises(KeyboardInterrupt):
        run_job(stopped, Task("explain"), files)
    with pytest.raises(InputError, match="other options"):
        run_job(word_list_class(glossary=Glossary(["hound"])), Task("explain"), files)
    resumed = word_list_class(glossary=Glossary(["fox"]), threads=1)
    progress = run_job(resumed, Task("explain"), files)
    assert (resumed.answered, progress.done, progress.failed) == (6, 10, 1)
    rows = map(json.loads, Path(files.output).read_text().splitlines())
    assert [row["id"] for row in rows] == list(range(10))


def test_an_output_with_no_format_is_refused_before_any_work(files, word_list_class):
    interpreter = word_list_class()
    with pytest.raises(InputError, match="format"):
        run_job(interpreter, Task("find"), Files(files.inputs))
    assert interpreter.answered == 0
