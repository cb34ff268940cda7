import pytest

from plainsay.text.edits import substitute
from plainsay.text.inflection import indefinite_article, inflect, lemma, lemmas, possible_tags
from plainsay.text.morphology import listed_forms, listed_lemmas
from plainsay.text.phrases import PhraseTable
from plainsay.text.words import split_words


@pytest.mark.parametrize(
    ("phrase", "tag", "expected"),
    [
        ("take", "VBN", "taken"),
        ("give up", "VBD", "gave up"),
        ("quickly read", "VBZ", "quickly reads"),
        ("source of trouble", "NNS", "sources of trouble"),
        ("main cause", "NNS", "main causes"),
        ("large", "JJR", "larger"),
        ("difficult", "JJS", "most difficult"),
    ],
)
def test_the_head_is_inflected(phrase, tag, expected):
    assert inflect(phrase, tag) == expected


def test_possible_tags():
    assert possible_tags("put", "VERB") == ("VB", "VBD", "VBN")
    assert possible_tags("roots", "NOUN") == ("NNS",)
    assert possible_tags("origin", "NOUN") == ("NN",)


def test_articles_follow_sound():
    words = ["honest", "useful", "unusual", "unique", "European", "one-off", "onerous", "big"]
    assert " ".join(map(indefinite_article, words)) == "an a an a a a an a"


@pytest.mark.parametrize(
    ("text", "target", "replacement", "expected"),
    [
        ("He got an icy look.", "icy", "hostile", "He got a hostile look."),
        ("A\r\nsunny girl came.", "sunny", "upbeat", "An\r\nupbeat girl came."),
        ("Plan A collapsed.", "collapsed", "ended", "Plan A ended."),
        ("Soaring costs hurt.", "Soaring", "rising", "Rising costs hurt."),
        ("A COLD REPLY", "COLD", "unkind", "AN UNKIND REPLY"),
    ],
)
def test_substitution_repairs_articles_and_case(text, target, replacement, expected):
    start = text.index(target)
    assert substitute(text, start, start + len(target), replacement) == expected


def test_phrases_match_inflected_and_with_slots():
    table = PhraseTable([("pull someone's leg", 1), ("lose one's head", 2)])
    (match,) = table.matches(split_words("She Pulled her brother's leg."))
    assert (match.first, match.stop, match.fillers) == (1, 6, {"one's": (2, 5)})
    assert table.matches(split_words("He lost the head.")) == []


@pytest.mark.parametrize(
    ("base", "tag", "form"),
    [
        ("doomscroll", "VBG", "doomscrolling"),
        ("gamify", "VBD", "gamified"),
        ("enshittize", "VBG", "enshittizing"),
        ("reskin", "VBD", "reskinned"),
        ("drip-feed", "VBD", "drip-fed"),
        ("glom", "VBG", "glomming"),
        ("hotfix", "NNS", "hotfixes"),
        ("subreddit", "NNS", "subreddits"),
    ],
)
def test_a_word_that_the_dictionary_lacks_goes_by_its_ending(base, tag, form):
    assert not lemmas(form)
    assert inflect(base, tag) == form
    assert lemma(form, "NOUN" if tag == "NNS" else "VERB") == base


def test_the_tables_say_what_their_source_does():
    """An index's stems come from the lemmas, so a change would make indexes miss matches."""
    source = pytest.importorskip("plainsay.training.morphology_table")
    for word in source.headwords()[::20]:
        assert listed_lemmas(word) == source.lemminflect.getAllLemmas(word)
        assert listed_forms(word) == source.forms_of(word)


@pytest.mark.parametrize(
    "phrase",
    [
        "a OneNote page",
        "an onerous job",
        "an MRI scan",
        "a UN vote",
        "a NATO base",
        "an 18% rise",
        "a 180 turn",
        "a SAD DAY",
        "an X-ray",
        "an HTML page",
    ],
)
def test_the_article_goes_by_the_sound_of_names_abbreviations_and_numbers(phrase):
    article, _, rest = phrase.partition(" ")
    assert indefinite_article(rest) == article
