"""The five commands as row in, row out. The command line, the server and Ray share them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import tee
from typing import TYPE_CHECKING, Any, Literal

from plainsay.errors import InputError
from plainsay.formats.tables.columns import find_column, is_blank
from plainsay.results import Edit, Explanation, Grade, Metaphor, Paraphrase

if TYPE_CHECKING:
    from plainsay.pipeline.interpreter import Interpreter

Command = Literal["find", "paraphrase", "grade", "explain", "rewrite"]
Row = dict[str, Any]
Answer = list[Metaphor] | list[Paraphrase] | Grade | Explanation

# The models that each command's results depend on.
STAGES: dict[Command, tuple[Literal["finder", "proposer", "grader"], ...]] = {
    "find": ("finder",),
    "paraphrase": ("proposer", "grader"),
    "grade": ("grader",),
    "explain": ("finder", "proposer", "grader"),
    "rewrite": ("finder", "proposer", "grader"),
}
_DIGITS = 4


@dataclass(frozen=True)
class Task:
    """A command with its options. `column` is the field that holds the text."""

    command: Command
    all_words: bool = False
    top: int = 10
    column: str = "text"


def run_rows(
    interpreter: "Interpreter",
    task: Task,
    rows: Iterable[Mapping[str, Any]],
    *,
    keep_going: bool = True,
) -> Iterator[Row]:
    """One row out for each row in, lazily and in order, with the user's own fields kept.

    A bad row gains an `error` field. With `keep_going=False` it raises its `InputError`.
    """
    kept, asked = tee(rows)
    questions = (read_question(task, row) for row in asked)
    for answer, row in zip(answer_all(interpreter, task, questions), kept, strict=True):
        if isinstance(answer, InputError) and not keep_going:
            raise answer
        yield merge(row, added_fields(task.command, answer))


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
    interpreter: "Interpreter", task: Task, questions: Iterable[Any]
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


def added_fields(command: Command, answer: Answer | InputError) -> Row:
    """An answer as the JSON fields that its command adds to a row."""
    if isinstance(answer, InputError):
        return {"error": str(answer)}
    if isinstance(answer, Grade):
        return {"grade": round(answer.grade, _DIGITS), "is_paraphrase": answer.is_paraphrase}
    if isinstance(answer, list):
        return {
            "metaphors" if command == "find" else "paraphrases": [
                _metaphor(each) if isinstance(each, Metaphor) else _paraphrase(each)
                for each in answer
            ]
        }
    if command == "rewrite":
        return {"rewritten": answer.rewritten, "edits": [_edit(each) for each in answer.edits]}
    metaphors = [
        {**_metaphor(each), "sure": each.sure, "paraphrases": [*map(_paraphrase, each.paraphrases)]}
        for each in answer.metaphors
    ]
    return {"metaphors": metaphors, "rewritten": answer.rewritten}


def merge(row: Mapping[str, Any], added: Row) -> Row:
    """Both sets of fields. A user's field that has an added one's name gains the prefix input_."""
    merged = {}
    for name, value in row.items():
        if name in added:
            while name in added or name in row:
                name = f"input_{name}"
        merged[name] = value
    return merged | added


def metaphor_from(fields: Mapping[str, Any]) -> Metaphor:
    """A metaphor back from its JSON form."""
    paraphrases = tuple(
        Paraphrase(**{**each, "evidence": tuple(each.get("evidence", ()))})
        for each in fields.get("paraphrases", ())
    )
    return Metaphor(**{**fields, "paraphrases": paraphrases})


def _metaphor(metaphor: Metaphor) -> Row:
    return {
        "start": metaphor.start,
        "end": metaphor.end,
        "text": metaphor.text,
        "score": round(metaphor.score, _DIGITS),
        "novelty": round(metaphor.novelty, _DIGITS),
        "kind": metaphor.kind,
    }


def _paraphrase(paraphrase: Paraphrase) -> Row:
    fields: Row = {"text": paraphrase.text, "score": round(paraphrase.score, _DIGITS)}
    if paraphrase.grade is not None:
        fields["grade"] = round(paraphrase.grade, _DIGITS)
    if paraphrase.evidence:
        fields["evidence"] = list(paraphrase.evidence)
    return fields


def _edit(edit: Edit) -> Row:
    return {"start": edit.start, "end": edit.end, "replacement": edit.replacement}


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
        from plainsay.text.brackets import parse_brackets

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
