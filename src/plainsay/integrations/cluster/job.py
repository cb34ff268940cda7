"""The job loop, with Ray's workers answering in place of this process."""

import json
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.output.writing import write_jsonl
from plainsay.formats.sources import kind_of
from plainsay.integrations.cluster.connection import connect
from plainsay.integrations.cluster.inputs import Inputs
from plainsay.integrations.cluster.parquet import write_parquet
from plainsay.integrations.cluster.pipeline import Pool, answer_lines
from plainsay.jobs.inputs import Named
from plainsay.jobs.job import Files, Job, Progress
from plainsay.jobs.outputs import check_not_an_option, check_output, open_output
from plainsay.rows import Task


@dataclass(frozen=True, kw_only=True)
class _ClusterJob(Job):
    inputs: Inputs
    pool: Pool
    address: str | None

    def answer_rest(self, records: Iterable[Named], done: int) -> Generator[RowResult, None, None]:
        questions = partial(self.inputs.questions, skip=done)
        with connect(self.address, self.pool.workers and self.pool.workers * self.pool.cpus_each):
            lines = answer_lines(questions, self.task, self.pool, self.versions())
            for line, (source, record) in zip(lines, records, strict=True):
                yield RowResult(
                    source, record.place, record.fields, record.column, json.loads(line)
                )


def run_on_cluster(
    pool: Pool,
    task: Task,
    files: Files,
    *,
    address: str | None = None,
    progress: Progress | None = None,
) -> Progress:
    """As `run_job`, over a Ray cluster, from and to JSONL or Parquet.

    Args:
        pool: How many workers there are, and how each makes its interpreter.
        task: What they are asked.
        files: Where to read and write.
        address: The cluster to join. By default a private one is started.
        progress: What is told of each text and each failure.
    """
    paths, output = tuple(map(Path, files.inputs)), files.path or Path("-")
    inputs = Inputs.at(paths, task, files.column)
    _check(inputs, paths, output)
    given = inputs.schema() if kind_of(output) == "parquet" else None
    interpreter, progress = pool.make_interpreter(), progress or Progress()
    check_not_an_option(output, interpreter)
    job = _ClusterJob(task, interpreter, files, progress, inputs=inputs, pool=pool, address=address)
    with job.resumable(output, inputs.records()) as noted, open_output(output) as file:
        # The journal's JSON loses Parquet's types, so the user's fields are read again.
        results = (
            replace(result, fields=record.fields)
            for result, (_, record) in zip(noted, inputs.records(), strict=True)
        )
        if given is None:
            write_jsonl(file, results)
        else:
            write_parquet(file, results, given, job.schema)
    return progress


def _check(inputs: Inputs, paths: tuple[Path, ...], output: Path) -> None:
    """Refuse what can be refused before a cluster starts."""
    if kind_of(output) != "jsonl" and output.suffix.lower() != ".parquet":
        raise InputError(f"{output}: the output must be a .jsonl or .parquet file.")
    if any(output.resolve().is_relative_to(path.resolve()) for path in paths):
        raise InputError(f"{output} would be read as input. Choose another --output.")
    check_output(output, inputs.sources, overwrite=False)
    _, first = next(inputs.records(), ("", None))
    if first and first.error and first.place == inputs.sources[0].name:
        raise InputError(first.error)
