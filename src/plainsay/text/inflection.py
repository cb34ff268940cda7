"""Lemmas, inflection, capitals and a/an."""

import re
from functools import lru_cache

from plainsay.results import Kind
from plainsay.text.morphology import guess, listed_forms, listed_lemmas

UPOS: dict[Kind, str] = {
    "verb": "VERB",
    "phrasal verb": "VERB",
    "noun": "NOUN",
    "adjective": "ADJ",
    "adverb": "ADV",
}
TAGS = {
    "VERB": ("VB", "VBD", "VBN", "VBZ", "VBG"),
    "NOUN": ("NN", "NNS"),
    "ADJ": ("JJ", "JJR", "JJS"),
    "ADV": ("RB", "RBR", "RBS"),
}
_UPOS_OF_TAG = {tag: upos for upos, tags in TAGS.items() for tag in tags}
_DEGREE = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
# A regular form, and the letter that its stem may have lost.
_REGULAR = [
    (re.compile(form), lost)
    for form, lost in (
        (r"(.{2,}[^s])s", ""),
        (r"(.{2,}(?:[sxzo]|[cs]h))es", ""),
        (r"(.{2,})ie[sd]", "y"),
        (r"(.{3,})(?:ed|ing)", ""),
        (r"(.{3,})(?:ed|ing)", "e"),
        (r"(.{2,}(.))\2(?:ed|ing)", ""),
    )
]
# Longer ones are mostly said as words.
_ABBREVIATION = re.compile(r"[A-Z]{2,3}(?![A-Za-z])|[A-Z](?=-|\d)|[A-Z][B-DF-HJ-NP-TV-Z]{3,}\b")
_VOWEL_SOUND = re.compile(
    r"(?!eu|ewe|on(?:ce\b|e(?!r(?:ous)|ir))|u(?:ni(?![mnd])|nanim|[bkrstv][aeiou]))[aeiou]"
    r"|heir|hono|honest|hour|8|1[18](?:\d{3})*(?!\d)",
    re.IGNORECASE,
)


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """The dictionary's lemmas of a lower-case word, by part of speech. Empty if it is unknown."""
    return listed_lemmas(word.lower())


@lru_cache(maxsize=100_000)
def possible_lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """`lemmas`, and every stem that the ending allows: any noun can be a verb, as "benched" is."""
    stems = tuple(match[1] + end for form, end in _REGULAR if (match := form.fullmatch(word)))
    parts = ("VERB", "NOUN") if word.endswith("s") else ("VERB",)
    return dict.fromkeys(parts if stems else (), stems) | lemmas(word)


@lru_cache(maxsize=100_000)
def lemma(word: str, upos: str) -> str:
    """The likeliest lemma of a lower-case word, guessed if the dictionary lacks it."""
    known = lemmas(word).get(upos)
    if known is None and upos in ("VERB", "NOUN") and word.endswith(("s", "ed", "ing")):
        return guess(word, upos)
    return known[0] if known else word


@lru_cache(maxsize=200_000)
def forms(base: str, tag: str) -> tuple[str, ...]:
    """The spellings of one word in the form with this Penn tag, likeliest first."""
    if tag in ("VB", "NN", "JJ", "RB"):
        return (base,)
    lower = base.lower()
    listed = listed_forms(lower).get(tag, () if tag in _DEGREE else (guess(lower, tag),))
    found = [match_case(form, base) for form in listed]
    # A noun that can be uncountable lists itself as a second plural.
    found = [form for rank, form in enumerate(found) if tag != "NNS" or not rank or form != base]
    return tuple(found) or (f"{_DEGREE[tag]} {base}" if tag in _DEGREE else base,)


def inflect(phrase: str, tag: str) -> str:
    """Inflect the head of a base-form word or phrase."""
    words = phrase.split()
    head = 0
    if _UPOS_OF_TAG[tag] == "NOUN":
        links = [i for i, word in enumerate(words) if i and word in ("of", "in", "for", "to", "on")]
        head = (links[0] if links else len(words)) - 1
    elif tag in _DEGREE and len(words) > 1:
        return f"{_DEGREE[tag]} {phrase}"
    elif len(words) > 1 and words[0].endswith("ly") and "VERB" not in lemmas(words[0]):
        head = 1
    words[head] = forms(words[head], tag)[0]
    return " ".join(words)


def possible_tags(word: str, upos: str) -> tuple[str, ...]:
    """The Penn tags that a lower-case word can have as this part of speech."""
    bases = lemmas(word).get(upos) or (lemma(word, upos),)
    tags = tuple(tag for tag in TAGS[upos] if any(word in forms(base, tag) for base in bases))
    return tags or TAGS[upos][:1]


def match_case(replacement: str, original: str) -> str:
    """Give `replacement` the capitals of the words that it replaces."""
    if len(original) > 1 and original.isupper():
        return replacement.upper()
    if original[:1].isupper():
        return replacement[:1].upper() + replacement[1:]
    return replacement


def indefinite_article(phrase: str) -> str:
    """By the first sound, which for an abbreviation is its first letter's name."""
    letters = _ABBREVIATION.match(phrase)
    if letters and not lemmas(letters[0].lower()):
        return "an" if phrase[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(phrase) else "a"
