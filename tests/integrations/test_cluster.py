"""Jobs on real Ray clusters, which listen on loopback only."""

import datetime
import decimal
import io
import json
import os
import runpy
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from plainsay import Edit, Explanation, Grade, InputError, Metaphor, Paraphrase
from plainsay.cli.main import main
from plainsay.formats.output.row_result import RowResult
from plainsay.integrations.cluster import pipeline
from plainsay.integrations.cluster.inputs import Inputs
from plainsay.integrations.cluster.parquet import write_parquet
from plainsay.rows import STAGES, Task, read_question, run_rows
from plainsay.schema import Schema

MORTAL = [sys.executable, str(Path(__file__).with_name("mortal_worker.py"))]


def run(command, folder):
    environment = {**os.environ, "NOTES": str(folder)}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600
    )


def test_a_failed_job_resumes_and_outlives_a_killed_worker(tmp_path):
    rows = [{"id": n, "text": f"Row {n} soared\u2028😀." + " It is so." * 20} for n in range(6000)]
    rows[5] = {"id": 2**70, "when": "2020-01-01", "text": "Bonjour"}
    rows[1500]["text"], rows[4500]["text"] = "Fail here.", "Die here."
    lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    lines[9] = "{not JSON"
    (tmp_path / "in.jsonl").write_text("\n".join(lines), "utf-8")
    run([*MORTAL, "explain", "-i", "in.jsonl", "-o", "alone.jsonl"], tmp_path)
    job = [*MORTAL, "cluster", "explain", "-i", "in.jsonl", "-o", "out.jsonl", "--workers", "2"]

    (tmp_path / "fail").touch()
    failed = run(job, tmp_path)
    assert failed.stderr.endswith("stopped the job: The model is gone.\n"), failed.stderr
    assert "Traceback" not in failed.stderr
    assert not (tmp_path / "out.jsonl").exists()

    (tmp_path / "fail").rename(tmp_path / "die")
    (tmp_path / "loads").unlink()
    resumed = run(job, tmp_path)
    assert "Resuming after" in resumed.stderr
    assert (resumed.returncode, "2 of 6,000 failed" in resumed.stderr) == (1, True), resumed.stderr
    assert not (tmp_path / "die").exists()
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()
    loads = (tmp_path / "loads").read_text().split()
    assert 2 <= len(loads) == len(set(loads)) <= 3


def test_nothing_outlives_a_killed_job(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "It soared."}\n')
    (tmp_path / "die").touch()  # The one worker waits for a second.
    command = [*MORTAL, "cluster", "explain", "-i", "in.jsonl", "-o", "o.jsonl", "--workers", "1"]
    job = psutil.Popen(command, cwd=tmp_path, env={**os.environ, "NOTES": str(tmp_path)})
    while not (tmp_path / "loads").exists():
        assert job.poll() is None
        time.sleep(0.1)
    helpers = job.children(recursive=True)
    job.kill()
    job.wait()

    def is_alive(helper):
        try:
            return helper.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 15
    while (left := list(filter(is_alive, helpers))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for helper in left:
        helper.kill()
    assert len(helpers) > 4 and not left


def test_parquet_on_a_running_cluster_with_the_real_models(tmp_path, interpreter):
    import ray

    from plainsay.integrations.cluster.connection import connect

    texts = ["The scandal torpedoed her campaign.", "The cat sat on the mat.", None]
    table = pa.table({"Text": texts, "day": [datetime.date(2020, 1, n) for n in (1, 2, 3)]})
    pq.write_table(table, tmp_path / "in.parquet")
    expected = list(run_rows(interpreter, Task("find"), table.to_pylist()))
    with connect(None, cpus=1):
        address = ray.get_runtime_context().gcs_address
        assert address.startswith("127.0.0.1:")
        job = ["cluster", "find", "-i", "in.parquet", "-o", "out.parquet", "--address", address]
        done = run([sys.executable, "-m", "plainsay", *job], tmp_path)
    assert "in.parquet, row 3: 'Text' must be text" in done.stderr
    found = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert found == [{"metaphors": None, "error": None} | row for row in expected]


@pytest.mark.parametrize("command", STAGES)
def test_a_worker_answers_each_command_as_one_machine_does(command):
    word_list = runpy.run_path(str(Path(__file__).parents[1] / "cli" / "word_list_interpreter.py"))
    make, task = word_list["WordListInterpreter"], Task(command)
    rows = [{"text": "It soared.", "start": 3, "end": 9, "candidate": "It rose."}, {"text": 3}]
    block = pipeline._block(pipeline._encode(read_question(task, row)) for row in rows)
    worker = pipeline.Worker(pipeline.Pool(make), task, make().versions(*STAGES[command]))
    answers = map(json.loads, pipeline._lines(worker(block)))
    merged = [row | added for row, added in zip(rows, answers, strict=True)]
    assert merged == list(run_rows(make(), task, rows))
    outdated = pipeline.Worker(pipeline.Pool(make), task, {"finder": "older"})
    assert "Install the same plainsay" in pipeline._lines(outdated(block))[0]


MEANING = Paraphrase("rose", 0.5, 3.5, ("It rose.",))
METAPHOR = Metaphor(3, 9, "soared", 0.9, 0.1, "verb", (MEANING,), sure=True)
EXPLANATION = Explanation("It soared.", (METAPHOR,), "It rose.", (Edit(3, 9, "rose"),))


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("find", [METAPHOR]),
        ("paraphrase", [MEANING]),
        ("grade", Grade("It rose.", 3.5, True)),
        ("explain", EXPLANATION),
        ("rewrite", EXPLANATION),
    ],
)
def test_parquet_holds_every_added_field_and_keeps_the_users_types(command, answer):
    given = pa.table(
        {"n": pa.array([1], pa.int8()), "price": [decimal.Decimal("1.10")], "error": [b"\xff"]}
    )
    [fields], added, file = given.to_pylist(), Schema(command).dump(answer), io.BytesIO()
    write_parquet(file, [RowResult("", "", fields, "text", added)], given.schema, Schema(command))
    written = pq.read_table(file)
    assert written.schema.types[:3] == given.schema.types
    own = {"n": 1, "price": fields["price"], "input_error": b"\xff"}
    assert written.to_pylist() == [{**own, **added, "error": None}]


def test_a_folder_of_mixed_parts_is_read_in_order(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "One.", "n": 1.50}\n', "utf-16")
    pq.write_table(pa.table({"text": ["Two."], "n": [2.5]}), tmp_path / "b.parquet")
    (tmp_path / "c.parquet").write_text("damaged")
    (tmp_path / "_unfinished.jsonl").write_text('{"text": "No."}\n')
    inputs = Inputs.at([tmp_path], Task("find"), None)
    one, two, damaged = inputs.questions(skip=0)
    assert (one, two, "c.parquet is damaged" in str(damaged)) == ("One.", "Two.", True)
    assert inputs.schema() == pa.schema({"source": pa.string(), "text": pa.string(), "n": "f8"})


def test_mixed_types_are_refused_for_parquet_before_any_work(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "A.", "id": 1}\n{"text": "B.", "id": "b"}\n')
    with pytest.raises(InputError, match="one type for each column"):
        Inputs.at([tmp_path], Task("find"), None).schema()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("find -i in/a.jsonl -o out.csv", "must be a .jsonl or .parquet"),
        ("find -i in/a.jsonl -o in/a.jsonl", "would be read as input"),
        ("find -i in -o in/out.jsonl", "would be read as input"),
        ("find -i in/a.txt -o out.jsonl", "is not a .jsonl or .parquet"),
        ("find -i in -o out.jsonl --column body", "no column 'body'"),
        ("grade -i in -o out.jsonl", "no column 'candidate'"),
        ("find -i in -o out.jsonl --address ray://127.0.0.1", "on a node of the cluster"),
    ],
)
def test_mistakes_are_refused_before_a_cluster_starts(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr("ray.init")
    Path("in").mkdir()
    for name in ("a.jsonl", "a.txt"):
        Path("in", name).write_text('{"text": "It soared."}\n')
    result = CliRunner().invoke(main, ["cluster", *arguments.split()], catch_exceptions=False)
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr
