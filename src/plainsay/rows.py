"""The five commands as row in, row out. The command line, the server and Ray share them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import tee
from typing import Any

from plainsay.errors import InputError
from plainsay.models.manifest import Stage
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Command
from plainsay.schema import Answer, Row, Schema
from plainsay.text.brackets import parse_brackets
from plainsay.text.names import find_column, is_blank

# The models that each command's results depend on.
STAGES: dict[Command, tuple[Stage, ...]] = {
    "find": ("finder", "word-finder"),
    "paraphrase": ("judge", "proposer", "grader"),
    "grade": ("grader",),
    "explain": ("finder", "judge", "proposer", "grader"),
    "rewrite": ("finder", "judge", "proposer", "grader"),
}


@dataclass(frozen=True)
class Task:
    """A command with its own options.

    Args:
        command: "find", "paraphrase", "grade", "explain" or "rewrite".
        all_words: For "find", mark every metaphor-related word.
        top: For "paraphrase", the most paraphrases to give.
        column: The field of a row that holds the text.
    """

    command: Command
    all_words: bool = False
    top: int = 10
    column: str = "text"

    def schema(self, interpreter: Interpreter) -> Schema:
        """What the command writes, given the interpreter's options."""
        return Schema(self.command, interpreter.switched_on())


def run_rows(
    interpreter: Interpreter,
    task: Task,
    rows: Iterable[Mapping[str, Any]],
    *,
    keep_going: bool = True,
) -> Iterator[Row]:
    """One row out for each row in, lazily and in order, with the user's own fields kept.

    Args:
        interpreter: What answers.
        task: What it is asked.
        rows: Any iterable of dictionaries.
        keep_going: A bad row gains an `error` field. If false, it raises its `InputError`.
    """
    schema = task.schema(interpreter)
    kept, asked = tee(rows)
    questions = (read_question(task, row) for row in asked)
    for answer, row in zip(answer_all(interpreter, task, questions), kept, strict=True):
        if isinstance(answer, InputError) and not keep_going:
            raise answer
        yield merge(row, schema.dump(answer))


def read_question(task: Task, row: Mapping[str, Any]) -> Any:
    """What the interpreter is to be asked about a row, or else the row's `InputError`."""
    try:
        text = _text(row, task.column)
        if task.command == "grade":
            return text, _text(row, "candidate")
        return _span(text, row) if task.command == "paraphrase" else text
    except InputError as error:
        return error


def answer_all(
    interpreter: Interpreter, task: Task, questions: Iterable[Any]
) -> Iterator[Answer | InputError]:
    """An answer for each question. A question that is an `InputError` is its own answer."""
    kept, asked = tee(questions)
    # The interpreter refuses a bad question too, so it holds its place in a bounded batch.
    answers: Iterator[Answer | InputError]
    if task.command == "find":
        answers = interpreter.find_many(asked, all_words=task.all_words, keep_going=True)
    elif task.command == "paraphrase":
        spans = (("", 0, 0) if isinstance(each, InputError) else each for each in asked)
        answers = interpreter.paraphrase_many(spans, top=task.top, keep_going=True)
    elif task.command == "grade":
        pairs = (("", "") if isinstance(each, InputError) else each for each in asked)
        answers = interpreter.grade_many(pairs, keep_going=True)
    else:
        answers = interpreter.explain_many(asked, keep_going=True)
    for answer, question in zip(answers, kept, strict=True):
        yield question if isinstance(question, InputError) else answer


def merge(row: Mapping[str, Any], added: Row) -> Row:
    """Both sets of fields. A user's field that has an added one's name gains the prefix input_."""
    merged = {}
    for name, value in row.items():
        if name in added:
            while name in added or name in row:
                name = f"input_{name}"
        merged[name] = value
    return merged | added


def _text(row: Mapping[str, Any], wanted: str) -> str:
    name = find_column(row, wanted)
    if name is None:
        raise InputError(f"The row has no {wanted!r} field.")
    value = row[name]
    if not isinstance(value, str):
        found = "null" if value is None else f"{value!r:.40}"
        raise InputError(f"{name!r} must be text, not {found}.")
    return value


def _span(text: str, row: Mapping[str, Any]) -> tuple[str, int, int]:
    start, end = (row.get(find_column(row, name) or name) for name in ("start", "end"))
    if is_blank(start) and is_blank(end):
        return parse_brackets(text)
    return text, _offset("start", start), _offset("end", end)


def _offset(name: str, value: Any) -> int:
    """Spreadsheets give whole numbers as "9" or 9.0."""
    try:
        if not isinstance(value, bool) and float(value).is_integer():
            return int(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name!r} must be a whole number, not {value!r:.40}.")
