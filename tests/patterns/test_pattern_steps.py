import math
from collections import Counter

import pytest

from plainsay.errors import InputError
from plainsay.patterns.candidates import extract_candidates, verb_at
from plainsay.patterns.extraction import Pattern, extract_patterns, find_occurrences
from plainsay.patterns.mining import Settings, mine
from plainsay.patterns.pairs import Pair, noun_terms, verb_terms
from plainsay.patterns.preferences import Preferences
from plainsay.patterns.scoring import ContextCounts, PatternScorer, best_patterns
from plainsay.patterns.substitutability import substitutable
from plainsay.patterns.systems import Miner
from plainsay.search.engine import open_index
from plainsay.search.queries import Contexts
from plainsay.search.searcher import searcher

IMPOSE = Pair("impose", "decision", "object")


class Sentences:
    """An engine that returns everything, and leaves the matcher to do the work."""

    name = "sentences"

    def __init__(self, *sentences):
        self.sentences = list(sentences)

    def fetch(self, query, limit):
        return self.sentences


def pattern(text):
    return Pattern(tuple(text.split()), tuple(text.split()))


def patterns_in(sentence, verb="mend", noun="marriage"):
    occurrences = find_occurrences(searcher(Sentences(sentence)), verb, noun_terms(noun), 10)
    return {str(each): " ".join(each.words) for each in extract_patterns(occurrences)}


def test_table_1():
    sentence = (
        "Commentators claimed that she and Prince Charles had succeeded in mending their marriage."
    )
    assert patterns_in(sentence) == {
        "succeed in M their A": "succeeded in M their A",
        "in M their A": "in M their A",
        "M their A": "M their A",
    }


@pytest.mark.parametrize(
    ("sentence", "verb", "noun", "expected"),
    [
        ("Marriages were mended.", "mend", "marriage", {"A be M"}),
        ("Yes, mend marriages.", "mend", "marriage", set()),
        ("To mend one sad old marriage now.", "mend", "marriage", {"M one sad old A"}),
        (
            "Mend, then mend it marriage by marriage",
            "mend",
            "marriage",
            {"then M it A", "M it A", "M it A by", "then M it A by"},
        ),
        ("Brushed aside the claims.", "brush aside", "claim", {"M the A"}),
        ("Brushed the claims aside.", "brush aside", "claim", {"M the A"}),
        ("Brushed the claims.", "brush aside", "claim", set()),
        ("Kill the peace process.", "kill", "peace process", {"M the A"}),
    ],
)
def test_patterns_are_3_to_5_grams_with_one_verb_and_one_noun(sentence, verb, noun, expected):
    assert set(patterns_in(sentence, verb, noun)) == expected


@pytest.fixture
def scorer():
    return PatternScorer(
        both=ContextCounts(Counter(their=7, rare=1, the=1), 9),
        verb=ContextCounts(Counter(their=19, the=79), 99),
        noun=ContextCounts(Counter(their=39, the=9), 99),
    )


def test_equations_3_to_5(scorer):
    assert scorer.relatedness("their") == pytest.approx(math.log(0.8 / 0.4))
    assert scorer.relatedness("the") == pytest.approx(math.log(0.2 / 0.8))
    assert scorer.score(pattern("M their rare A")) == pytest.approx(math.log(2 * 0.2 / 0.01))


def test_the_commonest_patterns_with_a_positive_score_are_kept(scorer):
    seen = Counter({pattern("M the A"): 9, pattern("M their A"): 5, pattern("M rare A"): 1})
    assert list(map(str, best_patterns(seen, scorer, 5))) == ["M rare A", "M their A"]
    assert list(map(str, best_patterns(seen, scorer, 1))) == ["M their A"]
    assert list(map(str, best_patterns(seen, scorer, 1, by_score=True))) == ["M rare A"]


def test_a_snippet_counts_only_the_words_near_the_query_and_each_once():
    search = searcher(Sentences("far " * 30 + "mend their marriage" + " on" * 30))
    parts = verb_terms("mend"), noun_terms("marriage")
    whole, snippet = (ContextCounts.retrieve(search, Contexts(parts, x), 9) for x in (False, True))
    assert (whole.lemmas["far"], whole.contexts) == (30, 1)
    assert (snippet.lemmas["far"], snippet.lemmas["their"], snippet.contexts) == (10, 1, 1)


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("they [support] reform", "support"),
        ("to [support] reform", "support"),
        ("the [support] group", None),
        ("of [support] groups", None),
        ("financial [support] schemes", None),
        ("the [supporting] wall", "support"),
        ("and [pilot] schemes", None),
        ("they [piloted] schemes", "pilot"),
    ],
)
def test_a_word_that_can_be_a_noun_must_be_used_as_a_verb(text, verb):
    words = text.replace("[", "").replace("]", "").split()
    assert verb_at(words, 1) == verb


def test_equation_6_sums_over_patterns_and_counts_only_main_verbs():
    engine = Sentences(
        "To save their marriage.",
        "It saved their marriages.",
        "To repair their marriage.",
        "It is their marriage.",
        "Talk about their marriage.",
        "It rebootified their marriage.",
    )
    patterns = {pattern("M their A"): 2.0, pattern("to M their A"): 0.5}
    found = extract_candidates(searcher(engine), patterns, noun_terms("marriage"), 10)
    scores = [(verb, each.score) for verb, each in found.items()]
    assert scores == [("save", 4.5), ("repair", 2.5), ("rebootify", 2.0)]


def preferences(**objects):
    counts = {"object": {verb: Counter(seen) for verb, seen in objects.items()}, "subject": {}}
    return Preferences({"decision": 0, "box": 1}, counts, {})


def test_the_three_systems_and_the_antonym(small_index):
    table = preferences(lift={0: 90, 1: 10}, enforce={0: 60, 1: 40}, carry={1: 100})
    trace = Miner(small_index, preferences=table).trace(IMPOSE)
    assert trace.mined.attestations == 6
    assert next(iter(trace.rankings["baseline"])) == "enforce"
    assert list(trace.rankings["sp"])[:2] == ["enforce", "lift"]
    assert "enforce" in trace.ranking
    assert "lift" not in trace.ranking
    assert all("impose" not in ranking for ranking in trace.rankings.values())


def test_substitutability_ranks_by_the_score_that_the_metaphor_gets_back(small_index):
    miner = Miner(small_index)
    back = miner.trace(Pair("enforce", "decision", "object"), "baseline")
    assert miner.trace(IMPOSE).ranking["enforce"] == back.ranking["impose"]


def test_the_metaphor_must_come_back_among_the_top_candidates(small_index):
    search, lift = searcher(open_index(small_index)), Pair("lift", "decision", "object")
    back = list(mine(search, Pair("enforce", "decision", "object"), Settings()).best(20, "enforce"))
    place = back.index("lift") + 1
    assert place > 1
    assert substitutable(search, lift, ["enforce"], Settings(candidates=place))
    assert not substitutable(search, lift, ["enforce"], Settings(candidates=place - 1))


def test_a_rare_pair_is_answered_with_a_warning(small_index, monkeypatch):
    trace = Miner(small_index).trace(IMPOSE)
    assert trace.ranking
    assert "only 6 sentence(s)" in trace.note()
    monkeypatch.setattr("plainsay.patterns.systems.TRUSTED", 6)
    assert trace.note() is None


def test_neighbours_prefers_a_verb_that_the_corpus_has_with_the_noun(tmp_path):
    def ranked(verb):
        index = open_index(tmp_path / verb, create=True)
        index.add(f"Mayor {number} will {verb} the level." for number in range(30))
        return Miner(index).trace(Pair("reduce", "level", "object"), "neighbours")

    cut, lessen = ranked("cut"), ranked("decrease")
    assert cut.ranking["cut"] > lessen.ranking.get("cut", 0)
    assert lessen.ranking["decrease"] > cut.ranking.get("decrease", 0)
    assert len(cut.sentences("cut")) == 30
    assert cut.note() is None
    assert "guesses" in ranked("paint").note()


def test_a_phrasal_verb_can_pass_the_substitutability_test(small_index):
    ranking = Miner(small_index).trace(Pair("brush aside", "decision", "object")).ranking
    assert "enforce" in ranking
    assert "brush" not in ranking


def test_thresholds_cut_each_stage(small_index):
    assert (Settings().candidates, Settings().preferred, Settings().tested) == (20, 10, 10)
    rankings = Miner(small_index, settings=Settings(3, 2, 1)).trace(IMPOSE).rankings
    assert [len(rankings["baseline"]), len(rankings["sp"])] == [3, 2]
    assert set(rankings["sp-lexsub"]) <= set(list(rankings["sp"])[:1])


@pytest.mark.parametrize(
    ("verb", "noun", "reason"),
    [
        ("stir", "excitement", "no sentence with 'stir' and 'excitement'"),
        ("uphold", "ruling", "has 3 sentence(s) with 'uphold' and 'ruling', but"),
    ],
)
def test_an_empty_answer_says_why(small_index, verb, noun, reason):
    assert reason in Miner(small_index).trace(Pair(verb, noun, "object")).why_empty()


def test_a_bare_pair_may_be_typed_in_any_form():
    assert Pair.of(" Brushed  ASIDE", "Accusations", "Object ") == Pair(
        "brush aside", "accusation", "object"
    )
    assert Pair.of("found", "Belarus") == Pair("found", "belarus", "object")
    for verb, noun, relation in [("", "a", "object"), ("a", '"!!g', "object"), ("a", "b", "dobj")]:
        with pytest.raises(InputError, match="must be"):
            Pair.of(verb, noun, relation)
