import pytest

from plainsay.errors import ModelError
from plainsay.patterns.arguments import expressions, parser
from plainsay.patterns.pairs import Pair
from plainsay.protocols import Slot
from plainsay.text.brackets import parse_brackets

pytestmark = pytest.mark.usefixtures("spacy_model")


def expression(marked):
    return expressions([Slot(*parse_brackets(marked), "word")])[0]


@pytest.mark.parametrize(
    ("marked", "verb", "noun", "relation"),
    [
        ("The council [imposed] the decisions.", "impose", "decision", "object"),
        ("They\n  [imposed]\r\nthe   decision.", "impose", "decision", "object"),
        ("Tensions [mounted].", "mount", "tension", "subject"),
        ("The decision was [imposed] by the council.", "impose", "decision", "object"),
        ("It was [imposed] by the council.", "impose", "council", "subject"),
        ("The plan was made and then [shelved].", "shelve", "plan", "object"),
        ("Prices have risen and [fallen].", "fall", "price", "subject"),
        ("Prices began to [soar].", "soar", "price", "subject"),
        ("The decision that they [imposed] was bad.", "impose", "decision", "object"),
        ("The tension that [mounted] was bad.", "mount", "tension", "subject"),
        ("We fear the [mounting] tension.", "mount", "tension", "subject"),
        ("The sanctions [imposed] on Cuba hurt.", "impose", "sanction", "object"),
        ("He [brushed aside] the accusations.", "brush aside", "accusation", "object"),
        ("They [arrived at] an agreement.", "arrive at", "agreement", "object"),
        ("She [found] the courage.", "find", "courage", "object"),
    ],
)
def test_the_noun_and_its_logical_relation(marked, verb, noun, relation):
    found = expression(marked)
    assert (found.pair, found.whole) == (Pair(verb, noun, relation), True)


def test_a_particle_outside_the_span_still_belongs_to_the_verb():
    found = expression("He [brushed] the accusations aside.")
    assert (found.pair.verb, found.whole) == ("brush aside", False)


@pytest.mark.parametrize(
    "marked",
    ["They [killed] it.", "He is a [fox].", "They [spilled the beans].", "They [imp]osed taxes."],
)
def test_other_spans_have_no_pair(marked):
    assert expression(marked) is None


def test_an_answer_takes_the_form_and_case_of_the_span():
    assert expression("The decision was [imposed] on us.").inflect("take") == "taken"
    assert expression("[Imposing] decisions is wrong.").inflect("carry out") == "Carrying out"


def test_a_missing_model_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("plainsay.patterns.arguments.MODEL", "no_such_model")
    with pytest.raises(ModelError, match="spacy download"):
        parser.__wrapped__()
