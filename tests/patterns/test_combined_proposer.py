import pytest

from plainsay.patterns.combined import CombinedProposer
from plainsay.patterns.evidence import attest
from plainsay.patterns.pairs import noun_terms
from plainsay.patterns.preferences import Preferences
from plainsay.patterns.systems import Miner
from plainsay.protocols import Slot
from plainsay.results import Paraphrase
from plainsay.search.engine import open_index
from plainsay.search.searcher import searcher
from plainsay.text.brackets import parse_brackets

OFFERED = [
    Paraphrase("forced", 0.4, grade=3.5),
    Paraphrase("enforced", 0.38, grade=3.4),
    Paraphrase("set, at last,", 0.22),
]


class Fixed:
    def propose(self, slots, top):
        return [OFFERED[:top] for _ in slots]


@pytest.fixture
def propose(small_index, spacy_model):
    table = Preferences({}, {"object": {}, "subject": {}}, {"verdict": ["decision"]})
    proposer = CombinedProposer(Fixed(), Miner(small_index, preferences=table))
    return lambda marked, kind="word", top=10: proposer.propose(
        [Slot(*parse_brackets(marked), kind)], top
    )[0]


def test_the_corpus_breaks_a_near_tie_and_attests_the_winner(propose):
    [best] = propose("They [imposed] the decision.", top=1)
    assert (best.text, best.grade) == ("enforced", 3.4)
    assert len(best.evidence) == 3
    assert all("enforce" in sentence for sentence in best.evidence)


def test_the_corpus_adds_candidates_and_loses_none(propose):
    answers = propose("They [imposed] the decision.")
    assert {"lifted", *(each.text for each in OFFERED)} <= {each.text for each in answers}
    assert sum(each.score for each in answers) == pytest.approx(1, abs=1e-3)


def test_an_unattested_pair_backs_off_to_a_similar_noun_but_claims_no_evidence(propose):
    answers = propose("They [imposed] the verdict.")
    assert answers[0].text == "enforced"
    assert not any(each.evidence for each in answers)


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("They [imposed] the curfew.", "verb"),
        ("They [imposed] the decision.", "idiom"),
        ("They [imposed] it.", "verb"),
        ("They [brushed] the decision aside.", "verb"),
    ],
)
def test_where_the_corpus_cannot_help_the_answers_pass_through(propose, marked, kind):
    assert propose(marked, kind) == OFFERED


def test_evidence_shows_the_relation_not_just_the_two_words(tmp_path):
    objects = ["They raised serious doubts.", "Doubts have been raised.", "Doubts raised in May."]
    subjects = ["Doubts raise fears.", "It is raised by doubt.", "Doubts raised in May."]
    neither = ["It was raised without doubt.", "The doubt about the raise."]
    index = open_index(tmp_path, create=True)
    index.add(objects + subjects + neither)
    for relation, expected in ("object", objects), ("subject", subjects):
        assert set(attest(searcher(index), "raise", noun_terms("doubt"), relation)) == set(expected)


def test_the_top_answer_is_attested_even_by_a_distant_noun(tmp_path, spacy_model):
    distant = "The army forced a very harsh and unpopular decision on the town."
    open_index(tmp_path, create=True).add([distant, "We forced them out long before the decision."])
    slot = Slot(*parse_brackets("They [imposed] the decision."), "verb")
    [[best]] = CombinedProposer(Fixed(), tmp_path).propose([slot], 1)
    assert (best.text, best.evidence) == ("forced", (distant,))
