"""The Ray Data pipeline: one task reads the questions, and a pool of workers answers them.

Questions and answers travel as JSON text, so Arrow guesses no types. The user's other fields
never leave the machine that holds the files.
"""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import ray
import ray.data

from plainsay.errors import InputError, ModelError, PlainsayError, ServiceError
from plainsay.pipeline.interpreter import Interpreter
from plainsay.rows import STAGES, Task, answer_all

# A block is what a worker does at one go, and what is done again if the worker dies.
_BLOCK_BYTES = 50_000
_FAILED = "A worker stopped the job: "


@dataclass(frozen=True)
class Pool:
    """`workers` is as many as the cluster has room for, unless it is set."""

    make_interpreter: Callable[[], Interpreter]
    workers: int | None = None
    cpus_each: int = 1
    gpus_each: int = 0

    def size(self) -> int:
        have = ray.cluster_resources()
        room = have.get("CPU", 0) // self.cpus_each
        if self.gpus_each:
            room = min(room, have.get("GPU", 0) // self.gpus_each)
        if room < (self.workers or 1):
            raise InputError(
                f"The cluster has room for {room:.0f} workers of {self.cpus_each} cores and "
                f"{self.gpus_each} GPUs. Add nodes, or lower --workers or --threads."
            )
        return self.workers or int(room)


class Worker:
    """A Ray actor. It keeps one interpreter, and so loads each model once."""

    def __init__(self, pool: Pool, task: Task, versions: dict[str, str]) -> None:
        self._pool, self._task, self._versions = pool, task, versions
        self._interpreter: Interpreter | None = None

    def __call__(self, block: pa.Table) -> pa.Table:
        questions = map(_decode, _lines(block))
        try:
            interpreter = self._load()
            answers = answer_all(interpreter, self._task, questions)
            return _block(map(json.dumps, map(self._task.schema(interpreter).dump, answers)))
        except PlainsayError as error:
            # Raised, it would reach the user inside Ray's tracebacks, and before earlier answers.
            return _block([f"{_FAILED}{error}"])

    def _load(self) -> Interpreter:
        """Not done in `__init__`, where an error would reach the user as a dead actor."""
        if self._interpreter is None:
            interpreter = self._pool.make_interpreter()
            if (found := interpreter.versions(*STAGES[self._task.command])) != self._versions:
                raise ModelError(
                    f"It has the models {found}, not {self._versions}. Install the same "
                    "plainsay on every node."
                )
            self._interpreter = interpreter
        return self._interpreter


def answer_lines(
    read_questions: Callable[[], Iterable[Any]], task: Task, pool: Pool, versions: dict[str, str]
) -> Iterator[str]:
    """The fields to add for each question, as JSON, in order."""

    def read(_: pa.Table) -> Iterator[pa.Table]:
        lines, size = [], 0
        for question in read_questions():
            lines.append(_encode(question))
            size += len(lines[-1])
            if size >= _BLOCK_BYTES:
                yield _block(lines)
                lines, size = [], 0
        yield _block(lines)

    seed = ray.data.from_arrow(_block([""]))
    context = seed.context
    context.execution_options.preserve_order = True
    context.target_max_block_size = context.target_min_block_size = _BLOCK_BYTES
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    this_node = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    answers = seed.map_batches(
        read, batch_format="pyarrow", num_cpus=0, label_selector=this_node
    ).map_batches(
        Worker,
        batch_format="pyarrow",
        fn_constructor_args=(pool, task, versions),
        compute=ray.data.ActorPoolStrategy(size=pool.size()),
        num_cpus=pool.cpus_each,
        num_gpus=pool.gpus_each,
    )
    try:
        for block in answers.iter_batches(batch_size=None, batch_format="pyarrow"):
            for line in _lines(block):
                if line.startswith(_FAILED):
                    raise ServiceError(line)
                yield line
    except ray.exceptions.RayError as error:
        raise ServiceError(f"Ray failed. Run the same command again to resume.\n{error}") from error


def _block(lines: Iterable[str]) -> pa.Table:
    return pa.table({"json": pa.array(list(lines), pa.large_string())})


def _lines(block: pa.Table) -> list[str]:
    return list(block["json"].to_pylist())


def _encode(question: Any) -> str:
    return json.dumps({"error": str(question)} if isinstance(question, InputError) else question)


def _decode(line: str) -> Any:
    question = json.loads(line)
    if isinstance(question, dict):
        return InputError(question["error"])
    return tuple(question) if isinstance(question, list) else question
