import math
import random
from collections import Counter

import pytest

from plainsay.errors import InputError
from plainsay.patterns.learning import count_contexts, learn_preferences
from plainsay.patterns.preferences import Preferences, ready_made

DRINK, IDEA = 0, 1


@pytest.fixture
def table():
    objects = {
        "sip": Counter({DRINK: 18, IDEA: 2}),
        "discuss": Counter({DRINK: 2, IDEA: 57}),
        "quaff": Counter({IDEA: 1}),
    }
    return Preferences({"tea": DRINK, "plan": IDEA}, {"object": objects, "subject": {}}, {})


def test_equations_7_and_8(table):
    drinks, ideas = 0.9 * math.log(0.9 / 0.25), 0.1 * math.log(0.1 / 0.75)
    assert table.strength("sip", "object") == pytest.approx(drinks + ideas)
    assert table.association("sip", "object", DRINK) == pytest.approx(drinks / (drinks + ideas))
    assert table.association("sip", "object", IDEA) < 0


def test_verbs_that_take_the_same_nouns_are_alike(table):
    assert table.likeness("sip", "sip") == pytest.approx(1)
    assert table.likeness("sip", "quaff") == pytest.approx(math.sqrt(0.1))
    assert table.likeness("sip", "juggle") == 0


def test_a_rare_or_unknown_verb_or_another_relation_has_no_preference(table):
    assert table.association("quaff", "object", IDEA) == 0
    assert table.association("juggle", "object", IDEA) == 0
    assert table.association("sip", "subject", DRINK) == 0


def test_an_unknown_noun_is_placed_by_the_verbs_found_with_it(table):
    assert table.class_of("green tea", "object", ["discuss"]) == DRINK
    assert table.class_of("kombucha", "object", ["sip", "juggle"]) == DRINK
    assert table.class_of("theorem", "object", ["discuss"]) == IDEA
    assert table.class_of("theorem", "object", ["juggle"]) is None


def test_a_stored_table_comes_back_and_a_bad_one_is_refused(table):
    assert Preferences.from_json(table.to_json()).counts == table.counts
    for text in "{", "[]", table.to_json().replace('"format":1', '"format":2'):
        with pytest.raises(InputError, match="plainsay corpus learn"):
            Preferences.from_json(text)


def test_clustering_recovers_planted_classes_and_places_rarer_nouns(monkeypatch):
    monkeypatch.setattr("plainsay.patterns.clustering.NOUNS", 60)
    monkeypatch.setattr("plainsay.patterns.clustering.CLASSES", 4)
    rng = random.Random(0)

    def uses(group, count):
        verbs = [f"verb{group}{letter}" for letter in "abcdef"] + ["have"]
        return Counter(("object", verb) for verb in rng.choices(verbs, k=count))

    contexts = {
        f"{group}noun{number}": uses(group, 50) for group in range(4) for number in range(15)
    }
    table = learn_preferences({**contexts, "2rare": uses(2, 8), "unique": uses(0, 1)})
    assert len({(noun[0], each) for noun, each in table.classes.items()}) == 4
    assert len(set(table.classes.values())) == 4
    assert {noun[0] for noun in table.similar["2rare"]} == {"2"}
    assert "unique" not in table.classes
    rare = table.classes["2rare"]
    assert table.association("verb2a", "object", rare) > table.association("verb1a", "object", rare)


def test_a_parse_gives_logical_relations_and_a_tiny_corpus_gives_no_table(spacy_model):
    contexts = count_contexts(["The plans were carried out by the army.", "They signed a plan."])
    assert contexts["plan"] == Counter({("object", "carry out"): 1, ("object", "sign"): 1})
    assert contexts["army"]["subject", "carry out"] == 1
    assert learn_preferences(contexts) is None


def test_the_ready_made_table_has_the_papers_size_and_sound_preferences():
    table = ready_made()
    assert len(table.classes) >= 2000
    assert len(set(table.classes.values())) == 200
    treaty = table.classes["treaty"]
    assert table.association("ratify", "object", treaty) > table.association(
        "kill", "object", treaty
    )
