"""One run of a command over records: in order, in flat memory, and resumable."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plainsay.cli.options import Files
from plainsay.cli.progress import Progress
from plainsay.errors import InputError
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.reading import Record
from plainsay.jobs.journal import Journal, open_journal
from plainsay.results import Explanation, Metaphor
from plainsay.rows import STAGES, Answer, Task, added_fields, answer_all, read_question

if TYPE_CHECKING:
    from plainsay.pipeline.interpreter import Interpreter

Named = tuple[str, Record]  # A record, after the name of its file.

# A job may be resumed with these options changed, as they do not change what a row gives.
_FREE_OPTIONS = frozenset(
    ["inputs", "text", "output", "format", "by", "overwrite", "restart", "quiet", "threads"]
)


@dataclass(frozen=True)
class Job:
    task: Task
    interpreter: "Interpreter"
    files: Files
    progress: Progress

    def versions(self) -> dict[str, str]:
        return self.interpreter.versions(*STAGES[self.task.command])

    def answer(self, records: Iterable[Named]) -> Iterator[RowResult]:
        kept, asked = tee(records)
        questions = (
            InputError(record.error)
            if record.error
            else read_question(replace(self.task, column=record.column), record.fields)
            for _, record in asked
        )
        answers = answer_all(self.interpreter, self.task, questions)
        for answer, (source, record) in zip(answers, kept, strict=True):
            yield self._result(source, record, answer)

    def answer_one(self, named: Named) -> RowResult:
        """For a job of one text, whose failure is the job's."""
        [result] = self.answer([named])
        self.progress.hide()
        if result.problem:
            raise InputError(result.problem)
        return result

    def stream(self, records: Iterable[Named]) -> Iterator[RowResult]:
        shares_screen = self.files.output is None and sys.stdout.isatty()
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
            for result in self.stream(records):
                journal.add(result.fields, result.to_line())
            yield map(RowResult.from_line, journal.outcomes())

    def journal(self, output: Path) -> AbstractContextManager[Journal]:
        given = click.get_current_context().params
        options: dict[str, Any] = {
            name: given[name] for name in sorted(given) if name not in _FREE_OPTIONS
        }
        if glossary := options.get("glossary"):
            options["glossary"] = glossary.read_bytes()
        settings = {"command": self.task.command, "options": options, "models": self.versions()}
        return open_journal(output, settings, self.files.restart)

    def _result(self, source: str, record: Record, answer: Answer | InputError) -> RowResult:
        if document := record.document:
            if isinstance(answer, Explanation):
                answer = document.narrow(answer)
            elif self.task.command == "find" and isinstance(answer, list):
                answer = [m for m in answer if isinstance(m, Metaphor) and document.is_prose(m)]
        return RowResult(
            source,
            record.place,
            record.fields,
            record.column,
            added_fields(self.task.command, answer),
            is_document=document is not None,
            edits=list(answer.edits) if isinstance(answer, Explanation) else [],
        )
