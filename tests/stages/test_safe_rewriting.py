"""What may be edited, with stages that would gladly edit anything."""

import re
from types import SimpleNamespace

import pytest

from plainsay import Grade, Interpreter, Metaphor, Paraphrase

KINDS = {
    "ironed out": ("phrasal verb", "iron out"),
    "iron out": ("phrasal verb", "iron out"),
    "skyrocketed": ("verb", "skyrocket"),
    "hurdle": ("noun", "hurdle"),
    "no picnic": ("idiom", "no picnic"),
    "backbone": ("term", "backbone"),
}


class MarksTheList:
    def find(self, texts, all_words, sensitivity):
        return [
            [
                Metaphor(
                    *m.span(), m[0], 0.9, 0, KINDS[m[0].lower()][0], lemma=KINDS[m[0].lower()][1]
                )
                for m in re.finditer("|".join(KINDS), text, re.IGNORECASE)
            ]
            for text in texts
        ]


class Agrees:
    def __init__(self, objects_to="\0"):
        self.objects_to = objects_to

    def meanings(self, asked):
        return [[1 - 0.1 * rank for rank in range(len(glosses))] for _, glosses in asked]

    def edits(self, asked):
        return [0.1 if self.objects_to in slot.text else 0.99 for slot, _ in asked]


def interpreter(**options):
    return Interpreter(**{"finder": MarksTheList(), "judge": Agrees()} | options)


def edited(text, **options):
    return [text[edit.start : edit.end] for edit in interpreter(**options).explain(text).edits]


@pytest.mark.parametrize(
    "text",
    [
        "Fees skyrocketed.",
        "FEES SKYROCKETED IN JUNE.",
        "Fees skyrocketed, says https://example.org/fees.",
        "Budget\n\nThe fees skyrocketed",
        "We must iron out the details.",
        "That is the last hurdle.",
        "* Fees skyrocketed\n* Rents fell",
        "We read *Emma* as fees skyrocketed [1] in _all_ towns.",
        "```\ncode\n```\n\nFees skyrocketed.",
        "A stray ` or <i> or [ here.\n\nFees skyrocketed by 5% ] or ` so.",
        "He said &quot;no&quot; and fees skyrocketed again.",
    ],
)
def test_ordinary_prose_is_rewritten(text):
    assert len(edited(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "He told us, “Fees skyrocketed.”",
        "> Fees skyrocketed.",
        "See https://example.org/fees-skyrocketed/ for more.",
        "Write to hurdle@example.org today.",
        "Open notes/2024/hurdle or hurdle.txt first.",
        "Call `the hurdle helper` or next_hurdle or hurdle().",
        'Click <a title="fees skyrocketed again">here</a> now.',
        "See [[the last hurdle page]] and {the hurdle name}.",
        "We loved it #hurdle",
        "She works at Hurdle as a clerk.",
        "Hurdle Group hired her.",
        "The Last Hurdle",
        "The backbone carries the traffic.",
        "This lowest return is called a hurdle in finance.",
        "A hurdle is a rate of return.",
        "Set the hurdle. Raise the hurdle. Check the hurdle.",
        "Choosing hurdles\n\nAsk which hurdle applies.",
        "I read *The last hurdle of all* twice.",
        "I read _The last hurdle of all_ twice.",
        "Press **Clear the hurdle now** twice.",
        "See [the last hurdle][1] or [fees skyrocketed](a) now.",
        "It is a &hurdle; sign.",
        "Use %(hurdle)s here.",
        "Use %hurdle% or :hurdle: here.",
        "<!-- the last hurdle -->",
        "<% if hurdle then %>",
        "Run <code>the hurdle job</code> now.",
        "Run:\r\n\r\n```sh\r\ncd\r\n\r\nset hurdle to 1\r\n```\r\n",
        "Open hurdle.PDF or hurdle.c now.",
        "Open hurdle/ or pass (--hurdle) now.",
        "Thanks.\n\nHurdle",
        "Thanks.\n\n-- \nJo Roe\nHead of hurdle design",
        "Hurdle & Sons hired her.",
        "Hurdle, Inc. hired her.",
        "He said &quot;the fees skyrocketed again&quot; twice.",
        "He said „the fees skyrocketed again“ twice.",
        pytest.param(f"See https://example.org/{'a-' * 200}hurdle now.", id="long address"),
    ],
)
def test_terms_names_quotations_and_code_are_left(text):
    assert interpreter().find(text)
    assert edited(text) == []


@pytest.mark.parametrize("line_break", ["\n", "\r\n  "])
@pytest.mark.parametrize(
    "text",
    [
        "This return is called a hurdle in finance.",
        "A hurdle is a rate of return.",
        "Click <a data-step = hurdle >here</a>.",
        "Call `the old hurdle helper` now.",
        "See {{ the old hurdle name }} and *the last hurdle of all*.",
    ],
)
def test_wrapping_takes_no_protection_away(text, line_break):
    assert edited(text.replace(" ", line_break)) == []


@pytest.mark.parametrize(("offered", "made"), [("no fun", True), ("fun", False)])
def test_negation_must_survive(offered, made):
    stages = {
        "proposer": SimpleNamespace(propose=lambda slots, top: [[Paraphrase(offered, 1)]]),
        "grader": SimpleNamespace(grade=lambda pairs: [Grade(pairs[0][1], 4, True)]),
    }
    assert bool(edited("It was no picnic.", **stages)) is made


def test_a_headline_is_rewritten_as_its_sentence_would_be():
    rewritten = interpreter().rewrite("Fees skyrocketed again")
    assert rewritten != "Fees skyrocketed again"
    assert interpreter().rewrite("Fees Skyrocketed Again") == rewritten.title()


def test_a_replacement_does_not_repeat_its_neighbour():
    word = interpreter().rewrite("It was one hurdle.").removeprefix("It was one ").rstrip(".")
    assert edited(f"It was one {word}, one hurdle.") == []


def test_edits_in_one_sentence_are_judged_together():
    text = "Fees skyrocketed in the north of the country, which was one hurdle."
    assert edited(text) == ["skyrocketed", "hurdle"]
    first = interpreter().explain(text).edits[0].replacement
    result = interpreter(judge=Agrees(objects_to=first)).explain(text)
    assert [each.sure for each in result.metaphors] == [True, False]
    assert len(result.edits) == 1


def test_edits_in_a_long_sentence_are_judged_with_their_neighbours():
    text = f"{'On and on ' * 50}fees skyrocketed in the north, which was one hurdle."
    first = interpreter().explain(text).edits[0].replacement
    assert edited(text, judge=Agrees(objects_to=first)) == ["skyrocketed"]


def test_a_gloss_is_added_once_and_keeps_the_authors_words():
    glossing, text = interpreter(gloss=True), "Fees skyrocketed. Rents skyrocketed."
    meaning = glossing.explain(text).metaphors[0].meaning
    once = glossing.rewrite(text)
    assert once == f"Fees skyrocketed ({meaning}). Rents skyrocketed."
    assert glossing.rewrite(once) == once
