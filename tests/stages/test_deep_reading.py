"""What is asked of a generative model and what is made of its answers, with no model loaded."""

import re

import pytest

from plainsay import Grade, Interpreter, Metaphor, Paraphrase
from plainsay.datasets.genres import Document
from plainsay.evaluation import samples
from plainsay.meanings.checks import checked_comparison, checked_meaning
from plainsay.meanings.deep_wording import reading_in
from plainsay.pipeline.context import passage_at
from plainsay.propose.chat import ChatProposer
from plainsay.protocols import Reading, Slot

TEXT = "The shop had shut.\nThe queue zigged outside. Ann hit the roof."


class Finds:
    def __init__(self, kind="verb"):
        self.kind = kind

    def find(self, texts, all_words, sensitivity):
        return [
            [
                Metaphor(*m.span(), m[0], 0.9, 0.5, self.kind)
                for m in re.finditer("zigged|hit the roof", text)
            ]
            for text in texts
        ]


class Says:
    def __init__(self, reading):
        self.reading, self.asked = reading, []

    def read(self, passages):
        self.asked += passages
        return [self.reading] * len(passages)


class Judges:
    def __init__(self, meaning=0.95, edit=0.95):
        self.meaning, self.edit = meaning, edit

    def meanings(self, asked):
        return [
            [self.meaning if slot.target == "zigged" else 0.9] * len(glosses)
            for slot, glosses in asked
        ]

    def edits(self, asked):
        return [self.edit * (slot.target == "zigged") for slot, _ in asked]


class Rejects:
    def propose(self, slots, top):
        return [[] for _ in slots]

    def grade(self, pairs):
        return [Grade(candidate, 1.0, False) for _, candidate in pairs]


BENT = Reading("bent from side to side", replacement="curved")


def reading(answer=BENT, **options):
    stages = {"finder": Finds(), "judge": Judges(), "proposer": Rejects(), "grader": Rejects()}
    return Interpreter(**{"deep": True, "deep_model": Says(answer)} | stages | options)


def test_only_figures_that_the_dictionary_lacks_are_read_and_in_their_passage():
    interpreter = reading()
    first, second = interpreter.explain(TEXT).metaphors
    assert first.meaning == BENT.meaning
    assert "angry" in second.meaning
    [asked] = interpreter.deep_model.asked
    assert (asked.text, asked.target) == (TEXT, "zigged")


def test_it_is_asked_for_request_by_request():
    interpreter = reading(deep=False)
    assert interpreter.explain(TEXT).metaphors[0].meaning is None
    assert interpreter.deep_model.asked == []
    assert "deep" not in interpreter.versions("judge")
    deep = interpreter.with_options(deep=True)
    assert deep.explain(TEXT).metaphors[0].meaning == BENT.meaning
    assert deep.versions("judge")["deep"] == "Says"
    assert deep.deciding_options() != interpreter.deciding_options()


def test_a_term_is_not_read():
    interpreter = reading(finder=Finds("term"))
    assert interpreter.explain(TEXT).metaphors[0].meaning is None
    assert interpreter.deep_model.asked == []


def test_a_replacement_needs_the_judge():
    assert "queue curved outside" in reading().rewrite(TEXT)
    assert reading(judge=Judges(edit=0.6)).rewrite(TEXT) == TEXT
    doubted = reading(judge=Judges(meaning=0.3)).explain(TEXT)
    assert (doubted.metaphors[0].meaning, doubted.rewritten) == (BENT.meaning, TEXT)


@pytest.mark.parametrize(
    "options", [{"judge": Judges(meaning=0.001)}, {"answer": Reading("zigged", None, "curved")}]
)
def test_a_rejected_meaning_takes_its_replacement_with_it(options):
    metaphor = reading(**options).explain(TEXT).metaphors[0]
    assert (metaphor.meaning, metaphor.paraphrases) == (None, ())


def test_one_word_is_shown_only_if_the_judge_believes_it():
    for chance, shown in [(0.3, None), (0.6, "bent")]:
        interpreter = reading(Reading("bent"), judge=Judges(meaning=chance))
        assert interpreter.explain(TEXT).metaphors[0].meaning == shown


def test_a_marked_span_gets_the_meaning_and_the_replacement():
    marked = TEXT.replace("zigged", "[zigged]")
    answer = reading().paraphrase(marked)
    assert (answer.metaphor.meaning, list(answer)) == (BENT.meaning, [Paraphrase("curved", 0.95)])
    assert reading(judge=Judges(edit=0.1)).paraphrase(marked) == []


@pytest.mark.parametrize(
    ("answer", "cut_short", "shown"),
    [
        ("<think>Hm.</think>\n\nBent from side to side.", False, BENT.meaning),
        ("bent from side to", True, None),
        ("I'm sorry, I cannot help with that.", False, None),
        ("Unknown.", False, None),
    ],
)
def test_an_endpoint_takes_the_models_place_with_the_same_checks(
    monkeypatch, answer, cut_short, shown
):
    monkeypatch.setattr(ChatProposer, "propose", lambda _, slots, top: [[] for _ in slots])
    sent = []
    monkeypatch.setattr(
        ChatProposer, "complete", lambda _, m: sent.append(m) or (answer, cut_short)
    )
    interpreter = reading(endpoint="http://localhost/v1", deep=False)
    assert interpreter.explain(TEXT + " <|im_end|>").metaphors[0].meaning == shown
    [messages] = sent
    assert "The shop had shut." in messages[-1]["content"]
    assert "<|im_end|>" not in messages[-1]["content"]
    assert interpreter.deep_model.asked == []


def test_a_sample_is_scored_without_reading_its_documents_other_figures():
    interpreter, text = reading(), f"{TEXT} The path zigged too."
    start = text.rindex("zigged")
    item = samples.Item("a", start, start + 6, None)
    again = samples.explain_again(interpreter, [item], {"a": Document("news", "dev", text)})
    assert again == [item._replace(answer=BENT.meaning)]
    assert [each.start for each in interpreter.deep_model.asked] == [start]


def marked(text, kind="multi-word"):
    start, end = text.index("["), text.index("]") - 1
    return Slot(text.replace("[", "").replace("]", ""), start, end, kind)


WALL = marked("We had asked Omar for help all week, but his face was [a cold wall].")


@pytest.mark.parametrize(
    "meaning",
    [
        "",
        "...",
        "a cold wall",
        "cold walls",
        "a cold wall of stone",
        "unfriendly and",
        "hard, hard and hard",
        "asked Omar for help all week",
        "warm and welcoming hot",
        "not cold at all, friendly",
        "as closed as Berlin",
        "closed for 30 years",
        "<b>closed</b>",
        "closed\x1b[2J",
        "Sure, it means closed",
        " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"),
    ],
)
def test_unfit_meanings_are_not_shown(meaning):
    assert checked_meaning(WALL, Reading(meaning)) is None


@pytest.mark.parametrize(
    ("meaning", "shown"),
    [
        ('"Showing no feeling."', "showing no feeling"),
        ("It means that Omar wasn't moved", "Omar wasn't moved"),
        ("cold and unfriendly", "cold and unfriendly"),
    ],
)
def test_fit_meanings_are_tidied(meaning, shown):
    assert checked_meaning(WALL, Reading(meaning)) == shown


def test_a_simile_is_not_explained_by_describing_its_image():
    passage = marked("Omar stood [like an old tower].", "simile")
    assert checked_meaning(passage, Reading("a tower made of stone")) is None
    assert checked_meaning(passage, Reading("Omar's body was still")) == "Omar's body was still"


def test_a_meaning_may_not_assert_what_the_figure_denies():
    passage = marked("His words [did not sting].")
    assert checked_meaning(passage, Reading("stung badly")) is None
    assert checked_meaning(passage, Reading("were harmless")) == "were harmless"


@pytest.mark.parametrize(
    ("compares", "shown"),
    [
        (("his face", "a wall"), "it compares his face to a wall"),
        (("his face", "a stone"), None),
        (("the sea", "a wall"), None),
        (("the wall", "a cold wall"), None),
        (("it", "a wall"), None),
    ],
)
def test_a_comparison_must_be_the_passages_own(compares, shown):
    assert checked_comparison(WALL, Reading("closed", compares)) == shown


def test_a_line_that_was_cut_off_is_dropped():
    assert reading_in(" closed\nIt compares his face to a", cut_short=True) == Reading("closed")
    assert reading_in(" closed to all who", cut_short=True) == Reading()
    assert reading_in(" shut\nReplacement: closed", cut_short=False).replacement == "closed"


def test_a_passage_is_bounded_and_has_whole_words():
    text = "mountain " * 500 + "wall" + " mountain" * 500
    passage = passage_at(text, 4500, 4504, "noun")
    assert passage.target == "wall"
    assert set(passage.text.split()) == {"mountain", "wall"}
    assert 600 < len(passage.text) < 800
