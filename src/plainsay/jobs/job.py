"""The job loop: a command over records, in order, in flat memory, and resumable."""

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import asdict, dataclass
from itertools import tee
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.reading import Record
from plainsay.formats.switches import Switches
from plainsay.jobs.inputs import Named, question_in
from plainsay.jobs.journal import Journal, open_journal
from plainsay.jobs.outputs import View
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Explanation, Metaphor
from plainsay.rows import STAGES, Task, answer_all
from plainsay.schema import Answer, Schema


@dataclass(frozen=True)
class Files:
    """Where a job reads and writes.

    Args:
        inputs: Files and folders, or "-" for standard input.
        output: The file to write, or a folder for `rewrite`. None is standard output.
        input_format: The inputs' format, such as "csv", if their extensions do not say it.
        column: The column or field that holds the text, if that is not plain to see.
        format: The output's format, such as "jsonl", if its extension does not say it.
        by: The column by which an HTML report is charted.
        overwrite: Allow the output to replace an input.
        restart: Discard the progress of an interrupted job.
    """

    inputs: Sequence[str | Path] = ()
    output: str | Path | None = None
    input_format: str | None = None
    column: str | None = None
    format: str | None = None
    by: str | None = None
    overwrite: bool = False
    restart: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.inputs, str | Path):
            object.__setattr__(self, "inputs", (self.inputs,))

    @property
    def path(self) -> Path | None:
        """The output, unless it is standard output."""
        return None if self.output is None or str(self.output) == "-" else Path(self.output)


class Progress:
    """Counts the texts that are `done`, and those of them that `failed`.

    `unfinished` names the files that could be read only in part. It shows nothing.
    To follow a job, override `say` or extend `count`.
    """

    wants_total = False

    def __init__(self) -> None:
        self.done = self.failed = 0
        self.total: int | None = None
        self.unfinished: list[str] = []
        self._last_source = ""

    def count(self, result: RowResult, *, resumed: bool = False) -> None:
        """Note a text's `result`. It is `resumed` if an earlier run made it."""
        self.done += 1
        if result.problem:
            self.failed += 1
            self.say(result.problem)
            if result.place == result.source == self._last_source and not result.is_document:
                self.unfinished.append(result.source)
        self._last_source = result.source

    def say(self, message: str) -> None:
        """Called with each failure, and with notes such as that the job is resuming."""

    def hide(self) -> None:
        """Called before results are written to the screen."""


@dataclass(frozen=True)
class Job:
    """One run of `task`. A subclass may override `answer_rest` to have others do the work."""

    task: Task
    interpreter: Interpreter
    files: Files
    progress: Progress
    view: View | None = None

    @property
    def schema(self) -> Schema:
        return self.task.schema(self.interpreter)

    def versions(self) -> dict[str, str]:
        return self.interpreter.versions(*STAGES[self.task.command])

    def answer(self, records: Iterable[Named]) -> Iterator[RowResult]:
        kept, asked = tee(records)
        questions = (question_in(self.task, record) for _, record in asked)
        answers, schema = answer_all(self.interpreter, self.task, questions), self.schema
        for answer, (source, record) in zip(answers, kept, strict=True):
            yield _result(schema, source, record, answer)

    def answer_rest(self, records: Iterable[Named], done: int) -> Generator[RowResult, None, None]:
        """The results of `records`, which follow the `done` that an earlier run finished."""
        yield from self.answer(records)

    def answer_one(self, named: Named) -> RowResult:
        """For a job of one text, whose failure is the job's."""
        [result] = self.answer([named])
        self.progress.hide()
        if result.problem:
            raise InputError(result.problem)
        self.progress.count(result)
        return result

    def stream(self, records: Iterable[Named]) -> Iterator[RowResult]:
        shares_screen = self.files.path is None and sys.stdout.isatty()
        for result in self.answer(records):
            if shares_screen:
                self.progress.hide()
            self.progress.count(result)
            yield result

    @contextmanager
    def resumable(self, output: Path, records: Iterator[Named]) -> Iterator[Iterator[RowResult]]:
        """Finish every record, noting each in a journal, then give all the results."""
        with self.journal(output) as journal:
            for line in journal.skip_done(record.fields for _, record in records):
                self.progress.count(RowResult.from_line(line), resumed=True)
            if journal.count:
                self.progress.say(f"Resuming after {journal.count:,} texts.")
            with closing(self.answer_rest(records, journal.count)) as results:
                for result in results:
                    self.progress.count(result)
                    journal.add(result.fields, result.to_line())
            yield map(RowResult.from_line, journal.outcomes())

    def journal(self, output: Path) -> AbstractContextManager[Journal]:
        """A job resumes only with all that decides what a row gives unchanged."""
        settings = {
            "task": asdict(self.task),
            "reading": [self.files.input_format, self.files.column],
            "options": self.interpreter.deciding_options(),
            "models": self.versions(),
        }
        return open_journal(output, settings, self.files.restart)


def _result(schema: Schema, source: str, record: Record, answer: Answer | InputError) -> RowResult:
    if document := record.document:
        if isinstance(answer, Explanation):
            answer = document.narrow(Switches(document).obey(answer))
        elif schema.command == "find" and isinstance(answer, list):
            answer = [m for m in answer if isinstance(m, Metaphor) and document.is_prose(m)]
    return RowResult(
        source,
        record.place,
        record.fields,
        record.column,
        schema.dump(answer),
        is_document=document is not None,
        edits=list(answer.edits) if isinstance(answer, Explanation) else [],
    )
