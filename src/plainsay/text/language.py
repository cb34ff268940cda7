"""Telling English from text that is plainly something else. In doubt, a text is English."""

import re

from plainsay.errors import NotEnglishError
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import lemmas

_WORD = re.compile(r"(?<![\w'’#@])[^\W\d_]+(?!\w)")
_ADDRESS = re.compile(r"(?<!\S)\S{0,80}?(?:\w[./_@]\w|://)\S*")
# Function words that other languages written in Latin letters rarely share.
_TELLING = frozenset({"the", "and", "that", "with", "this", "from", "have", "which", "they", "you"})
# The commonest small words of other languages written in Latin letters.
_FOREIGN = frozenset(
    re.findall(
        r"\w+",
        """le la les des du une est et dans pas que qui sont avec pour nous vous je il elle ce au
        sur ont der das und ist nicht ein eine ich sind mit auf zu den von sie wir auch el los las
        del una es en por para con se muy su di che non sono della gli per os uma um da em com het
        een van niet zijn ik och att det som er og ikke jeg nie jest na ja ei ve bir bu yang dan
        tidak untuk ini ang ng sa de""",
    )
)
_SMALL_WORDS = FUNCTION_WORDS | {"à"}
_SAMPLE = 20_000
_FEWEST_UNKNOWN, _MANY_UNKNOWN = 3, 12


def _doubts(text: str) -> tuple[float, list[str]]:
    """The share of words in the dictionary, and the others. Names and acronyms do not count."""
    if sum(word in _TELLING for word in text.lower().split()) > text.count(" ") / 20:
        return 1.0, []
    words = _WORD.findall(_ADDRESS.sub(" ", text))
    shouted = text.isupper()
    common = [w.lower() for w in words if w.islower() or shouted or not w.isascii()]
    unknown = [word for word in common if word not in _SMALL_WORDS and not lemmas(word)]
    return (1 - len(unknown) / len(common) if common else 1.0), unknown


def _signs(text: str, unknown: list[str]) -> int:
    """Slang and jargon are unknown words too, so another language has to show itself."""
    small = _FOREIGN.intersection(_WORD.findall(text.lower()))
    return len(small | {word for word in unknown if not word.isascii()})


def is_foreign_sentence(sentence: str) -> bool:
    share, unknown = _doubts(sentence)
    return len(unknown) >= _FEWEST_UNKNOWN and share < 0.35 and _signs(sentence, unknown) > 0


def require_english(text: str) -> None:
    # Spread over the text, so that a foreign greeting at the start does not decide.
    step = max(len(text) // 20, _SAMPLE // 20)
    sample = " ".join(text[at : at + _SAMPLE // 20] for at in range(0, len(text), step))
    share, unknown = _doubts(sample)
    if share > 0.5:
        return
    in_other_script = not re.search("[a-zA-Z]", sample)
    shows_itself = len(unknown) >= _FEWEST_UNKNOWN and _signs(sample, unknown) > 0
    if not (in_other_script or shows_itself or (len(unknown) >= _MANY_UNKNOWN and share < 0.25)):
        return
    import py3langid  # Takes most of a second to load, so it only confirms a suspicion.

    if py3langid.classify(sample.lower())[0] != "en":
        raise NotEnglishError("This text does not look like English. plainsay reads only English.")
