from itertools import count, islice

import pytest

from plainsay import InputError
from plainsay.rows import Task, merge, run_rows

TEXT = "It soared"


@pytest.fixture
def run(word_list_class):
    return lambda task, rows, **options: run_rows(word_list_class(), task, rows, **options)


@pytest.mark.parametrize(
    ("command", "added"),
    [
        ("find", ["metaphors"]),
        ("paraphrase", ["paraphrases", "meaning"]),
        ("grade", ["grade", "is_paraphrase"]),
        ("explain", ["metaphors", "rewritten"]),
        ("rewrite", ["rewritten", "edits"]),
    ],
)
def test_each_command_adds_its_fields_and_keeps_the_rest(run, command, added):
    row = {"id": 1, "text": TEXT, "start": 3, "end": 9, "candidate": "It rose"}
    good, bad = run(Task(command), [row, {"id": 2, "text": None}])
    assert list(good) == [*row, *added]
    assert bad == {"id": 2, "text": None, "error": "'text' must be text, not null."}


def test_a_span_may_be_in_brackets_or_in_a_spreadsheets_numbers(run):
    rows = [{"text": "It [soared]"}, {"Text": TEXT, "Start": "3", "End": 9.0}]
    answers = [row["paraphrases"] for row in run(Task("paraphrase", top=1), rows)]
    assert answers == [[{"text": "rose", "score": 0.9}]] * 2


@pytest.mark.parametrize("start", [True, 1.5, "x", None, [3], float("nan")])
def test_an_offset_must_be_a_whole_number(run, start):
    rows = [{"text": TEXT, "start": start, "end": 9}]
    with pytest.raises(InputError, match="whole number"):
        list(run(Task("paraphrase"), rows, keep_going=False))


@pytest.mark.parametrize("text", [TEXT, None])
def test_endless_input_is_read_lazily(run, text):
    numbers = count()
    rows = run(Task("find"), ({"id": number, "text": text} for number in numbers))
    assert [row["id"] for row in islice(rows, 3)] == [0, 1, 2]
    assert next(numbers) <= 1025


def test_no_field_of_the_users_is_overwritten():
    merged = merge({"grade": 1, "input_grade": 2}, {"grade": 3})
    assert merged == {"input_input_grade": 1, "input_grade": 2, "grade": 3}
