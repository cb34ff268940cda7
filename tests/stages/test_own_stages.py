"""A user's own stages, with no model loaded."""

import re

import pytest

from plainsay import Glossary, Grade, InputError, Interpreter, Metaphor, Paraphrase, ServiceError
from plainsay.errors import PlainsayError
from plainsay.pipeline.context import CONTEXT_CHARACTERS, slot_at
from plainsay.pipeline.interpreter import UngradedInterpreter

TEXT = "It was May. The queue snaked outside."


class FindsSnaked:
    def find(self, texts, all_words, sensitivity):
        return [
            [Metaphor(*m.span(), m[0], 0.7, 0.0, "verb") for m in re.finditer("snaked", text)]
            for text in texts
        ]


class OffersTwo:
    def __init__(self):
        self.asked = []

    def propose(self, slots, top):
        self.asked += slots
        return [[Paraphrase("hissed", 0.6), Paraphrase("curved", 0.4)] for _ in slots]


class LikesCurved:
    def grade(self, pairs):
        return [Grade(c, 3.9 if "curved" in c else 1.2, "curved" in c) for _, c in pairs]


class FairlySure:
    def meanings(self, asked):
        return [[0.9 * (gloss == "curved") for gloss in glosses] for _, glosses in asked]

    def edits(self, asked):
        return [0.93] * len(asked)


def own(make=Interpreter, **options):
    stages = {"proposer": OffersTwo(), "grader": LikesCurved(), "judge": FairlySure()}
    return make(finder=FindsSnaked(), **stages, **options)


def test_an_own_proposer_sees_one_sentence_and_is_graded():
    interpreter = own()
    assert interpreter.rewrite(TEXT) == "It was May. The queue curved outside."
    assert [slot.text for slot in interpreter.proposer.asked] == ["The queue snaked outside."]
    ranked = interpreter.paraphrase("The queue [snaked] outside.")
    assert [(each.text, each.grade) for each in ranked] == [("curved", 3.9), ("hissed", 1.2)]
    assert ranked.metaphor.meaning == "curved"
    assert interpreter.versions("finder") == {"finder": "FindsSnaked"}


def test_methods_can_be_compared_without_the_grader():
    ranked = own(UngradedInterpreter).paraphrase("The queue [snaked] outside.")
    assert [(each.text, each.grade) for each in ranked] == [("hissed", None), ("curved", None)]


def test_the_corpus_and_the_endpoint_are_used_beside_an_own_proposer(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise ServiceError("The endpoint was asked.")

    monkeypatch.setattr("plainsay.propose.chat.ChatProposer.propose", refuse)
    with pytest.raises(ServiceError, match="was asked"):
        own(endpoint="http://localhost/v1").explain(TEXT)
    with pytest.raises(InputError, match="not a plainsay index"):
        own(corpus=tmp_path).explain(TEXT)


def test_a_glossary_works_with_an_own_finder():
    assert own(glossary=Glossary(keep=["snake"])).rewrite(TEXT) == TEXT
    preferring = own(glossary=Glossary(prefer={"snake": "wind", "queue": "line"}))
    assert preferring.rewrite(TEXT) == "It was May. The queue wound outside."


def test_an_option_can_change_for_one_call():
    interpreter = own()
    assert interpreter.with_options(caution=1).rewrite(TEXT) == TEXT != interpreter.rewrite(TEXT)
    for change in {"caution": 2}, {"caution": float("nan")}, {"threads": 1}:
        with pytest.raises(InputError):
            interpreter.with_options(**change)


def test_deep_is_refused_at_once_without_its_extra(monkeypatch):
    monkeypatch.setattr("plainsay.pipeline.interpreter.find_spec", lambda name: None)
    with pytest.raises(PlainsayError, match="'deep' extra"):
        own().with_options(deep=True)
    assert own(endpoint="http://localhost/v1").with_options(deep=True).deep


@pytest.mark.parametrize(
    "options", [{"caution": -1}, {"threads": 0}, {"device": "tpu"}, {"glossary": "missing.txt"}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(InputError):
        Interpreter(**options)


def test_an_endless_sentence_is_cropped():
    slot = slot_at("and so " * 1000, 3500, 3503)
    assert slot.target == "and"
    assert 0 < len(slot.before) <= CONTEXT_CHARACTERS >= len(slot.after) > 0
