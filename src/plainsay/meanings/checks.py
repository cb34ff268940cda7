"""What a generative model's reading of a figure must pass before it is shown."""

import re
from collections.abc import Iterable

from plainsay.lexicon.wordnet import neighbours
from plainsay.protocols import Reading, Slot
from plainsay.text.function_words import ARTICLES, FUNCTION_WORDS, NEGATIONS
from plainsay.text.inflection import lemmas
from plainsay.text.words import plain, split_words

_MOST_WORDS, _MOST_WORDS_COMPARED = 25, 8
# This many words in a row from the passage are a copy of it.
_COPIED_RUN = 5
_LEAD_IN = re.compile(r"\A(?:meaning: *|(?:it|this) means:? +(?:that )?)", re.IGNORECASE)
_PROSE = re.compile(r"[^\W_](?:[^\W_]|[ ,;'\-–—%]|\.(?=\d))*")
_CHATTER = re.compile(
    r"(?:sure|certainly|of course|okay|(?:i'm |i am )?sorry)[,!]|here(?: is| are|'s)\b|as an ai\b"
    r"|i(?: can't| cannot| don't|'m not| am not|'m unable) "
    r"(?:help|assist|explain|answer|know|sure|to |but )|unknown\Z",
    re.IGNORECASE,
)
_STAMMER = re.compile(r"\b(?!more |again )(\w{3,}(?: \w+)*),? (?:and |or )?\1\b")
_UNFINISHED = frozenset(["a", "an", "the", "and", "or", "but", "than", "very", "my", "their"])
_PEOPLE = frozenset(["speaker", "listener", "writer", "person"])


def checked_meaning(passage: Slot, reading: Reading) -> str | None:
    """The meaning, tidied, or None if it is unfit to show."""
    meaning = _LEAD_IN.sub("", plain(reading.meaning).strip('*"')).strip(' .*"')
    words = _words(meaning)
    if not _PROSE.fullmatch(meaning) or len(words) > _MOST_WORDS or _CHATTER.match(meaning):
        return None
    first = split_words(meaning)[0].text
    if first[1:] == first[1:].lower() and words[0] != "i" and not _is_a_name(first, passage):
        meaning = meaning[0].lower() + meaning[1:]
    if words[-1] in _UNFINISHED or meaning.endswith((",", ";", "-")):
        return None
    faults = (_repeats, _contradicts, _invents)
    return None if any(fault(passage, meaning) for fault in faults) else meaning


def checked_comparison(passage: Slot, reading: Reading) -> str | None:
    """What is compared with what, if the image is the figure's and the subject the passage's."""
    if reading.compares is None:
        return None
    for side in reading.compares:
        if not _PROSE.fullmatch(side) or len(side.split()) > _MOST_WORDS_COMPARED:
            return None
    subject, image = map(_content, reading.compares)
    figure, known = _content(passage.target), _content(passage.text) | _PEOPLE
    said = filter(None, (_bases([word]) for word in _words(reading.compares[1])))
    is_the_figures = image and all(bases & figure for bases in said)
    # A bare pronoun has no content words, and tells the reader nothing.
    if is_the_figures and subject & known and not subject & figure:
        return "it compares {} to {}".format(*reading.compares)
    return None


def _repeats(passage: Slot, meaning: str) -> bool:
    """Whether it only says the figure, the passage or its own words again."""
    said, figure = _words(meaning), _content(passage.target)
    is_new = any(figure.isdisjoint(_bases([word])) for word in said if word not in FUNCTION_WORDS)
    # "as strong as a fortress" explains a simile, but "a big storm" does not explain "a storm".
    keeps = passage.kind != "simile" and _joined(_words(passage.target)) in _joined(said)
    # "a staircase with broken steps" describes a simile's image, not what the image says.
    keeps |= passage.kind == "simile" and said[0] in ARTICLES and bool(_bases(said[1:2]) & figure)
    text = _joined(_words(passage.text))
    runs = (said[at : at + _COPIED_RUN] for at in range(len(said) - _COPIED_RUN + 1))
    stammers = bool(_STAMMER.search(meaning))
    return not is_new or keeps or stammers or any(_joined(run) in text for run in runs)


def _contradicts(passage: Slot, meaning: str) -> bool:
    """Whether it denies one of the figure's words, or puts its opposite."""
    figure, said = _words(passage.target), _words(meaning)
    if NEGATIONS.isdisjoint(figure) != NEGATIONS.isdisjoint(said):
        asserted, denying = (figure, said) if NEGATIONS.isdisjoint(figure) else (said, figure)
        return not _denied(denying).isdisjoint(_bases(asserted))
    opposites = {
        opposite
        for word in figure
        for base in lemmas(word).get("ADJ", ())
        for opposite in neighbours(base, "ADJ").antonyms
    }
    return not (opposites - _bases(figure)).isdisjoint(_bases(said))


def _denied(words: list[str]) -> set[str]:
    """The first content word after each negation."""
    return _bases(
        word
        for at, each in enumerate(words)
        if each in NEGATIONS
        for word in [later for later in words[at:] if later not in FUNCTION_WORDS][:1]
    )


def _invents(passage: Slot, meaning: str) -> bool:
    """Whether it brings in a number or a name that the passage lacks."""
    known = set(_words(passage.text)) | {"i", "god"}
    return any(
        word.text.lower() not in known and (word.text[0].isupper() or word.text[0].isdigit())
        for word in split_words(meaning)
    )


def _is_a_name(word: str, passage: Slot) -> bool:
    is_mid_sentence = re.search(rf"[a-z,] {re.escape(word)}\b", passage.text)
    return bool(is_mid_sentence) or (word in passage.text and not _is_common(word))


def _is_common(word: str) -> bool:
    return word.lower() in FUNCTION_WORDS or bool(lemmas(word))


def _words(text: str) -> list[str]:
    return [word.text.lower() for word in split_words(text) if word.text[-1].isalnum()]


def _joined(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _bases(words: Iterable[str]) -> set[str]:
    """The content words, with every lemma that each may have."""
    content = [part for word in words for part in word.split("-") if part not in FUNCTION_WORDS]
    return {*content, *(b for word in content for bases in lemmas(word).values() for b in bases)}


def _content(text: str) -> set[str]:
    return _bases(_words(text))
