"""Each shipped model must keep a floor on the project's own development examples.

The floors sit a little under what the models score, so that a broken model or word list shows.
"""

from pathlib import Path

import pytest

from plainsay import Interpreter
from plainsay.datasets import written
from plainsay.text.edits import substitute

SENTENCES = written.read_marked("dev")
MARKS = [(each.text, mark) for each in SENTENCES for mark in each.marks]


def share(values):
    values = list(values)
    assert len(values) >= 20
    return sum(values) / len(values)


def share_marked(interpreter, codes, **options):
    asked = [(text, mark) for text, mark in MARKS if mark.code in codes]
    found = interpreter.find_many([text for text, _ in asked], **options)
    return share(
        any(m.start < mark.end and mark.start < m.end for m in metaphors)
        for (_, mark), metaphors in zip(asked, found, strict=True)
    )


def test_the_finder(interpreter):
    assert share_marked(interpreter, list("ipsxm")) >= 0.85
    assert share_marked(interpreter, [""]) <= 0.12


def test_more_sensitivity_marks_more(interpreter):
    shares = [
        share_marked(interpreter.with_options(sensitivity=each), list("vna"))
        for each in (0, 0.5, 1)
    ]
    assert shares[0] < shares[1] < shares[2] >= 0.9


def test_the_word_finder(interpreter):
    assert share_marked(interpreter, list("vna"), all_words=True) >= 0.9
    assert share_marked(interpreter, [""], all_words=True) <= 0.25


def test_the_proposer(interpreter):
    asked = [(text, mark) for text, mark in MARKS if mark.code == "v"][:60]
    offers = interpreter.paraphrase_many([(text, m.start, m.end) for text, m in asked], top=5)
    pairs = zip(asked, offers, strict=True)
    assert share(any(p.text in mark.right for p in ranked) for (_, mark), ranked in pairs) >= 0.7


def test_the_grader(interpreter):
    graded = written.read_graded("dev")
    assert (
        share(grades[interpreter.grade(text, grades)[0].candidate] >= 3 for text, grades in graded)
        >= 0.9
    )


def test_the_judge(interpreter):
    """Its edits are graded here by another model, and it must leave literal uses alone."""
    results = list(interpreter.explain_many(each.text for each in SENTENCES))
    assert share(m.meaning is not None for each in results for m in each.metaphors) >= 0.65
    pairs = [
        (each.text, substitute(each.text, edit.start, edit.end, edit.replacement))
        for each in results
        for edit in each.edits
    ]
    assert share(grade.is_paraphrase for grade in interpreter.grade_many(pairs)) >= 0.95
    touched = (
        any(edit.start < mark.end and mark.start < edit.end for edit in result.edits)
        for each, result in zip(SENTENCES, results, strict=True)
        for mark in each.marks
        if not mark.code
    )
    assert share(touched) <= 0.03


@pytest.mark.parametrize("all_words", [False, True])
def test_a_finder_stored_by_the_first_release_still_finds(all_words):
    stored = Interpreter(finder=Path(__file__).with_name("stored") / "finder-version-1")
    found = stored.find("She stirred the soup. The rumour poisoned everything.", all_words)
    assert [(each.text, each.kind) for each in found] == [("poisoned", "verb")]
