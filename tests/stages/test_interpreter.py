"""The shipped models, through the public API."""

import itertools

import pytest

from plainsay import Glossary, InputError, Interpreter, NotEnglishError
from plainsay.text.edits import apply_edits

FIGURATIVE = "The rumour poisoned their friendship."


def marked(interpreter, text, **options):
    return [metaphor.text for metaphor in interpreter.find(text, **options)]


def paraphrases(interpreter, text):
    return [paraphrase.text for paraphrase in interpreter.paraphrase(text)]


def test_a_metaphor_is_found_and_its_literal_twin_is_not(interpreter):
    assert marked(interpreter, "The news stirred excitement.") == ["stirred"]
    assert marked(interpreter, "She stirred the soup.") == []


def test_dead_metaphors_need_all_words(interpreter):
    text = "We have an interest in this point."
    assert marked(interpreter, text) == []
    assert {"in", "point"} <= set(marked(interpreter, text, all_words=True))


@pytest.mark.parametrize(
    ("text", "span", "kind"),
    [
        ("He spilled the beans.", "spilled the beans", "idiom"),
        ("She brushed the accusations aside.", "brushed the accusations aside", "phrasal verb"),
        ("My lawyer is an angel.", "an angel", "noun"),
        ("The old van moved like a snail.", "like a snail", "simile"),
    ],
)
def test_a_figure_is_one_span_with_a_meaning(interpreter, text, span, kind):
    (metaphor,) = interpreter.explain(text).metaphors
    assert (metaphor.text, metaphor.kind) == (span, kind)
    assert metaphor.meaning


def test_an_idiom_used_literally_is_left_alone(interpreter):
    assert marked(interpreter, "Soak the rye in hot water.") == []


@pytest.mark.parametrize("text", ["", " \n", "...", "😀"])
def test_text_without_words_gives_nothing(interpreter, text):
    result = interpreter.explain(text)
    assert (result.metaphors, result.rewritten) == ((), text)


def test_offsets_and_scores_survive_wrapping_and_emoji(interpreter):
    (clean,) = interpreter.find(FIGURATIVE)
    text = "😀 “Yes.”\r\n\r\n" + FIGURATIVE.replace(" ", "\r\n")
    (found,) = interpreter.find(text)
    assert text[found.start : found.end] == found.text == clean.text
    assert found.score == clean.score


def test_a_sentence_past_the_window_is_read_whole(interpreter):
    text = "the man walked to the shop and " * 120 + "the rumour poisoned their friendship"
    assert "poisoned" in marked(interpreter, text)


def test_neighbours_and_threads_change_nothing(interpreter):
    texts = [FIGURATIVE, "The storm flattened their barn.", "Debt strangled the small firm."]
    alone = Interpreter(threads=1)
    assert list(interpreter.explain_many(texts * 5))[:3] == [alone.explain(t) for t in texts]


def test_batches_are_lazy_and_keep_going(interpreter):
    endless = itertools.cycle(["", "Il gatto dorme sul divano ogni giorno.", None, "\ud800"])
    results = list(itertools.islice(interpreter.find_many(endless, keep_going=True), 4))
    assert results[0] == []
    assert [type(each) for each in results[1:]] == [NotEnglishError, InputError, InputError]


def test_paraphrases_fit_the_slot(interpreter):
    found = paraphrases(interpreter, "The news [stirred] excitement.")
    assert found[0] in ("caused", "created", "provoked", "aroused", "generated")
    assert not any(word.startswith("stir") for word in found)
    verbs = paraphrases(interpreter, "Corruption [erodes] trust.")
    assert all(phrase.split()[0].endswith("s") for phrase in verbs)
    assert not {"builds", "strengthens"} & set(verbs)
    assert all(word[0].isupper() for word in paraphrases(interpreter, "[Soaring] costs hurt us."))


def test_a_split_phrasal_verb_keeps_its_object(interpreter):
    found = paraphrases(interpreter, "They [watered the new law down].")
    assert found
    assert all(phrase.endswith(" the new law") for phrase in found)


def test_special_tokens_are_only_text(interpreter):
    assert paraphrases(interpreter, "The <mask> </s> prices [soared] in May.")


@pytest.mark.parametrize("span", [(5, 2), (0, 99), (-1, 3), (3, 4), ("0", 3), (0, None)])
def test_a_bad_span_is_refused(interpreter, span):
    with pytest.raises(InputError):
        interpreter.paraphrase("The dam burst.", *span)


@pytest.mark.parametrize(
    ("metaphor", "right", "wrong"),
    [
        ("The candidate is a fox", "The candidate is cunning", "The candidate owns a fox"),
        ("My roommate was not an eagle", "My roommate was not clever", "My roommate was clever"),
        ("The holiday was a nightmare", "The holiday was awful", "The holiday was lovely"),
        (
            "Ann crushed Bob in the debate",
            "Bob lost the debate to Ann",
            "Ann lost the debate to Bob",
        ),
    ],
)
def test_grades_tell_a_meaning_from_a_misreading(interpreter, metaphor, right, wrong):
    best, worst = interpreter.grade(metaphor, [wrong, right])
    assert (best.candidate, best.is_paraphrase, worst.is_paraphrase) == (right, True, False)
    assert 1 <= worst.grade < best.grade <= 4


def test_a_metaphor_does_not_paraphrase_itself(interpreter):
    assert not interpreter.grade("Life is a journey", "life is a journey.")[0].is_paraphrase
    with pytest.raises(InputError, match="candidate is empty"):
        interpreter.grade("Life is a journey", [" "])


def test_a_rewrite_changes_only_its_edits(interpreter):
    text = "Hi 😀\r\n\r\nWe carried out the test.  She stirred the soup.\n"
    result = interpreter.with_options(caution=0).explain(text)
    (edit,) = result.edits
    assert text[edit.start : edit.end] == "carried out"
    assert result.rewritten == apply_edits(text, result.edits) != text


def test_quotations_are_explained_but_not_altered(interpreter):
    result = interpreter.with_options(caution=0).explain(f"She said, “{FIGURATIVE}”")
    assert result.metaphors[0].meaning
    assert result.rewritten == result.text


def test_a_glossary_keeps_and_prefers():
    assert Interpreter(glossary=Glossary(keep=["Poison"])).rewrite(FIGURATIVE) == FIGURATIVE
    preferring = Interpreter(glossary=Glossary(prefer={"poison": "do harm to"}))
    assert preferring.rewrite(FIGURATIVE) == "The rumour did harm to their friendship."
    assert preferring.rewrite("The cook poisoned the rats.") == "The cook poisoned the rats."


def test_notebooks_show_highlighted_text(interpreter):
    text = f"<b> {FIGURATIVE}"
    for result in (interpreter.find(text), interpreter.explain(text)):
        assert "<mark" in result._repr_html_()
        assert "&lt;b&gt;" in result._repr_html_()
