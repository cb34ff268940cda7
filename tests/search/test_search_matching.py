import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainsay.errors import InputError
from plainsay.patterns.pairs import noun_terms, verb_terms
from plainsay.search.address import Address
from plainsay.search.queries import Blank, Contexts, Near, Term
from plainsay.search.tokens import sentences_of, tokenize

MEND, MARRIAGE = verb_terms("mend"), noun_terms("marriage")


@pytest.mark.parametrize(
    ("text", "between"),
    [
        ("Mend marriages", [""]),
        ("She MENDED their long broken marriage.", ["their long broken"]),
        ("She mended their very long broken marriage.", []),
        ("A marriage to mend", []),
        ("It will mend, but marriage will not.", []),
        ("They amended the marriage law.", []),
    ],
)
def test_near_keeps_order_and_gap_and_stops_at_punctuation(text, between):
    sentence = tokenize(text)
    spans = Near(MEND, MARRIAGE).spans(sentence)
    assert [" ".join(sentence.words[start:stop]) for start, stop in spans] == between


@pytest.mark.parametrize(
    ("before", "text", "fillers"),
    [
        ("succeed in", "He succeeded in saving their marriage.", ["saving"]),
        ("succeed in", "He succeeded in their marriage.", []),
        ("succeed in", "He succeeded in quickly saving their marriage.", []),
        ("", "Their marriage failed, their marriage ended.", []),
        ("", "Save their marriage or end their marriages.", ["save", "end"]),
    ],
)
def test_a_blank_is_exactly_one_word(before, text, fillers):
    query = Blank(tuple(map(Term.like, before.split())), (Term.like("their"), *MARRIAGE))
    sentence = tokenize(text)
    assert [sentence.words[start] for start, _ in query.spans(sentence)] == fillers


def test_a_noun_that_is_spelled_like_a_verb_matches_only_its_own_forms():
    query = Contexts((noun_terms("life"),))
    assert query.spans(tokenize("They saved lives."))
    assert not query.spans(tokenize("They lived well."))


def test_sentences_ignore_wrapping_and_drop_paragraph_numbers():
    text = "We must\nmend it.\n\n249.\n\nThey don’t agree."
    assert list(sentences_of(text)) == ["We must mend it.", "They don't agree."]


def test_text_without_stops_is_cut_and_nothing_is_lost():
    parts = list(sentences_of("word " * 1000))
    assert max(map(len, parts)) <= 1000
    assert " ".join(parts).split() == ["word"] * 1000


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(st.characters(), max_size=80))
def test_any_text_gives_stems_that_an_index_splits_as_we_do(text):
    for each in sentences_of(text):
        sentence = tokenize(each)
        assert " ".join(sentence.stems).encode().decode().split() == list(sentence.stems)
        assert len(sentence.stems) == len(sentence.words)


def test_an_address_keeps_its_login_out_of_sight(monkeypatch):
    address = Address.parse("opensearch+https://ann:p%40ss@search.example:9200/talks?ca=ca.pem")
    assert (address.url, address.login) == ("https://search.example:9200/talks", ("ann", "p@ss"))
    assert "p@ss" not in repr(address)
    monkeypatch.setenv("PLAINSAY_OPENSEARCH_USER", "bob")
    monkeypatch.setenv("PLAINSAY_OPENSEARCH_PASSWORD", "secret")
    assert Address.parse("opensearch+https://search.example/talks").login == ("bob", "secret")
    assert Address.parse("searxng+https://search.example").login is None


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("http://search.example", "which kind of server"),
        ("searxng+ftp://search.example", "which kind of server"),
        ("searxng+http://search.example:port", "malformed"),
        ("searxng+http://search.example?page=2", "'page' is no option"),
        ("searxng+http://search.example?pages=nan", "must be a number from 1"),
    ],
)
def test_a_bad_address_says_what_to_write(address, message):
    with pytest.raises(InputError, match=message):
        Address.parse(address).number("pages", 2, least=1)
