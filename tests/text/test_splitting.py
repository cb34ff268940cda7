import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainsay.errors import InputError, NotEnglishError
from plainsay.text.brackets import parse_brackets
from plainsay.text.difference import differing_spans
from plainsay.text.language import require_english
from plainsay.text.quotations import quotations
from plainsay.text.sentences import split_sentences
from plainsay.text.words import first_words, last_words, split_words

PIECES = [
    "Dr",
    "it",
    "Word",
    "n't",
    " ",
    ". ",
    "?",
    "\r\n",
    "\n\n",
    "“",
    "”",
    "'",
    "😀",
    "é",
    "3",
    "-",
]
awkward = st.lists(st.sampled_from(PIECES)).map("".join) | st.text()


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@given(awkward)
def test_words_cover_every_visible_character_once(text):
    assert "".join(text[w.start : w.end] for w in split_words(text)) == "".join(text.split())


@given(awkward)
def test_sentences_cover_every_visible_character_once(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
    assert all(each and each == each.strip() for each in sentences(text))


def test_clitics_split_and_hyphens_do_not():
    words = split_words("O’Neil’s well-known firm can’t pay 1,200.")
    assert " ".join(word.text for word in words) == "O'Neil 's well-known firm ca n't pay 1,200 ."


def test_wrapping_does_not_end_a_sentence_but_a_blank_line_does():
    text = 'Title\r\n\r\nDr. Roe came\r\nhome. “Run!” she said. "Go. Now."\n1. First item'
    assert sentences(text) == [
        "Title",
        "Dr. Roe came\r\nhome.",
        "“Run!” she said.",
        '"Go.',
        'Now."',
        "1. First item",
    ]


def test_context_keeps_its_spacing():
    assert last_words("one two three ", 2) == "two three "
    assert first_words(", one two three", 2) == ", one"
    assert last_words("one", 5) == "one"


def test_differing_spans():
    assert differing_spans("Prices soared in May", "prices went up in May") == ((7, 13), (7, 14))


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('He said "no way" twice.', ['"no way"']),
        ("He said ‘it isn’t so’ and left.", ["‘it isn’t so’"]),
        ("The boys' dog isn't the girls' dog.", []),
        ("“It goes on.\n\nNot here.", ["“It goes on."]),
        ('A 12" pipe burst.', []),
    ],
)
def test_quotations(text, quoted):
    assert [text[start:end] for start, end in quotations(text)] == quoted


def test_brackets():
    assert parse_brackets("😀 Prices [soared].") == ("😀 Prices soared.", 9, 15)
    for text in ("No span.", "[One] and [two]."):
        with pytest.raises(InputError, match="exactly one"):
            parse_brackets(text)


@pytest.mark.parametrize(
    "text",
    [
        "El gobierno anunció nuevas medidas contra la inflación.",
        "Le chat est sur la table depuis ce matin.",
        "Die Regierung hat neue Maßnahmen gegen die Inflation beschlossen.",
        "Правительство объявило о новых мерах.",
        "政府宣布了新的措施。",
    ],
)
def test_other_languages_are_refused(text):
    with pytest.raises(NotEnglishError):
        require_english(text)


def test_odd_english_is_accepted():
    texts = ["", "42", "Café prices soared", "Covid vaccine rollout stalls", "Xi Jinping, Li Qiang"]
    texts += ["PRICES SOARED", "😀", "KPI ROI OKRs sync tmrw", "lol idk tbh smh ngl"]
    texts += [
        "new vid https://t.co/xKq9/de/la #fyp @bobx",
        "à la carte menu",
        "kubectl exec stdin tty",
    ]
    assert [require_english(text) for text in texts] == [None] * len(texts)


def test_ligatures_and_words_broken_across_lines_read_as_the_plain_words():
    text = "A ﬁerce, well-\nknown de-\r\nbate ﬂared."
    words = split_words(text)
    assert [word.text for word in words] == [
        "A",
        "fierce",
        ",",
        "well-known",
        "debate",
        "flared",
        ".",
    ]
    assert text[words[4].start : words[4].end] == "de-\r\nbate"
