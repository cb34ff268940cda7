import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay.find.passages import split_passages
from plainsay.lexicon.dictionary import Headword, headwords, look_up
from plainsay.lexicon.fitting import fit
from plainsay.meanings.options import listed_options, partial_options
from plainsay.pipeline.context import slot_at
from plainsay.text.brackets import parse_brackets
from plainsay.text.capitals import in_sentence_case
from plainsay.text.phrases import PhraseTable
from plainsay.text.words import split_words


def listed(text):
    words = split_words(text)
    return {
        m.value.lemma: text[words[m.first].start : words[m.stop - 1].end] for m in look_up(words)
    }


def test_the_dictionary_is_large_and_well_formed():
    lemmas = {each.lemma for each in headwords()}
    single = {lemma for lemma in lemmas if lemma.isalpha()}
    assert len(single) >= 3000 and len(lemmas - single) >= 8000
    for each in headwords():
        assert each.code in "vpnarsc" and each.lemma == each.lemma.lower().strip()
        assert all(sense.gloss for sense in each.senses), each


@pytest.mark.parametrize(
    ("text", "lemma", "words"),
    [
        ("They buried the hatchet.", "bury the hatchet", "buried the hatchet"),
        ("At last the hatchet has been buried.", "bury the hatchet", "hatchet has been buried"),
        ("They buried that hatchet.", "bury the hatchet", "buried that hatchet"),
        ("They buried the old hatchet.", "bury the hatchet", "buried the old hatchet"),
        ("You are pulling Ann’s leg.", "pull someone's leg", "pulling Ann’s leg"),
        ("We ironed the last bugs out.", "iron out", "ironed the last bugs out"),
        ("An under-the-table deal.", "under the table", "under-the-table"),
        ("TWO RED HERRINGS", "red herring", "RED HERRINGS"),
        ("They rocked the coalition boat.", "rock the boat", "rocked the coalition boat"),
        ("Ride out the big market storm.", "ride out the storm", "Ride out the big market storm"),
        ("To put all this in perspective.", "put in perspective", "put all this in perspective"),
        ("We maxed out the card.", "max out", "maxed out"),
        ("They ponied up at last.", "pony up", "ponied up"),
        ("I was eyeballing the sums.", "eyeball", "eyeballing"),
        ("Between two lulls.", "lull", "lulls"),
        ("A half-hearted try.", "half-hearted", "half-hearted"),
        ("The jury was out.", "the jury is out", "The jury was out"),
        ("Then Ann’s jaw dropped.", "one's jaw drops", "Ann’s jaw dropped"),
        ("It is anyone's guess.", "anyone's guess", "anyone's guess"),
        ("Something has to give.", "something has to give", "Something has to give"),
    ],
)
def test_variants_match(text, lemma, words):
    assert listed(text)[lemma] == words


def test_words_that_only_look_alike_do_not_match():
    assert "go-to" not in listed("We go to school.")
    assert "on the table" not in listed("It lay on the kitchen table.")
    assert "iron out" not in listed("We iron and then go out.")


@pytest.mark.parametrize(
    ("marked", "line", "fitted"),
    [
        ("She [threw in the towel].", "throw in the towel|v|give way", "gave way"),
        ("She has [thrown in the towel].", "throw in the towel|v|give way", "given way"),
        ("She has now [cooked up] a plan.", "cook up|p|make", "made"),
        ("It was a plan [cooked up] by Jo.", "cook up|p|write", "written"),
        ("The plan [cooked up] there failed.", "cook up|p|write", None),
        ("Rents [shot up] in May.", "shoot up|v|rise fast", "rose fast"),
        ("Have rents [shot up]?", "shoot up|v|rise fast", None),
        ("We must [put off] the trip.", "put off|p|delay", "delay"),
        ("We have to [put off] the trip.", "put off|p|delay", "delay"),
        ("The men [put off] the trip.", "put off|p|delay", None),
        ("He [bit my head off].", "bite one's head off|v|shout at someone", None),
        ("He [led them on].", "lead someone on|v|deceive someone", "deceived them"),
        ("He [maxed out] the card.", "max out|p|fill", "filled"),
        ("We are [eyeballing] it.", "eyeball|v|estimate", "estimating"),
        ("So [the jury is out].", "the jury is out|s|it is undecided", "it is undecided"),
        ("[Red herrings] abound.", "red herring|n|false clue", "False clues"),
    ],
)
def test_a_replacement_takes_its_headwords_form_or_is_not_offered(marked, line, fitted):
    lemma, code, replacement = line.split("|")
    slot = slot_at(*parse_brackets(marked))
    words = split_words(slot.text, slot.start, slot.end)
    (match,) = PhraseTable([(lemma, Headword(lemma, code, ""))]).matches(words)
    assert fit(replacement, match, words, slot) == fitted


def test_a_clause_in_another_tense_keeps_its_meaning_but_not_its_replacement():
    present, past = (
        listed_options(slot_at(*parse_brackets(f"So [the jury {verb} out].")))
        for verb in ("is", "was")
    )
    assert present[0].replacements
    assert past == [option._replace(replacements=()) for option in present]


@pytest.mark.parametrize("text", ["Banks Tighten Their Belts", "BANKS TIGHTEN THEIR BELTS"])
def test_a_headline_is_read_as_a_sentence(text):
    assert in_sentence_case(split_words(text)) == ["Banks", "tighten", "their", "belts"]


def passages(text):
    return [[" ".join(w.text for w in s.words) for s in each] for each in split_passages(text)]


def test_a_passage_is_a_stanza_or_a_list_and_hashtags_are_words():
    assert passages(
        "Buy milk\nWalk the dog\nCall Jo\n\nThe rain fell on\nthe roof. #RedTape #redtape"
    ) == [
        ["Buy milk", "Walk the dog", "Call Jo"],
        ["The rain fell on the roof .", "# red tape # red tape"],
    ]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*"#-.,'“\n\r İß😀", "the ", "RedTape", "cut ", "off", "I", "\n\n"]))
)
def test_passages_hold_words_in_order_and_in_place(pieces):
    text, position = "".join(pieces), 0
    for sentence in (each for passage in split_passages(text) for each in passage):
        for word in sentence.words:
            assert position <= word.start < word.end <= len(text)
            position = word.end
        assert all(0 <= m.first < m.stop <= len(sentence.words) for m in sentence.listed)


def partial_glosses(marked):
    return [option.gloss for option in partial_options(slot_at(*parse_brackets(marked)))]


def test_a_fresh_simile_is_offered_the_points_of_its_image():
    glosses = partial_glosses("The queue moved [like a tired old glacier].")
    assert any("slow" in gloss for gloss in glosses)
    assert not set(glosses) & set(partial_glosses("It was [like a glacier museum]."))


def test_the_sense_of_a_part_names_that_part_and_replaces_nothing():
    options = partial_options(slot_at(*parse_brackets("It is [a purple red herring].")))
    assert any(option.gloss.startswith("red herring: ") for option in options)
    assert not any(option.replacements for option in options)


def test_a_similes_image_is_not_given_the_senses_of_a_verb():
    verb = slot_at(*parse_brackets("They [wolf] it."))
    simile = slot_at(*parse_brackets("She is [like a wolf]."))
    eating = {sense.gloss for each in headwords("wolf|v") for sense in each.senses}
    assert eating & {option.gloss for option in listed_options(verb)}
    assert not eating & {option.gloss for option in listed_options(simile)}
