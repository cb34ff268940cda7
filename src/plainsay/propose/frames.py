"""The fixed wordings of a simile, which say how its meaning can be put."""

import re

from plainsay.text.function_words import PREPOSITIONS
from plainsay.text.inflection import possible_tags

_POSSESSION = re.compile(
    r"(has|have|had) (?:all (?:of )?)?the ((?:[\w-]+ )?[\w-]+) of ", re.IGNORECASE
)
_DEGREE = re.compile(r"(?:about )?(?:as )?((?:[\w-]+ )?[\w-]+) (?:as|like) ", re.IGNORECASE)
_PLURAL_SUBJECTS = frozenset(["we", "you", "they", "these", "those", "people"])
_SINGULAR_SUBJECTS = frozenset(["this", "his", "its"])


def lead_for(figure: str, before: str) -> str:
    """The verb that a property needs: "had the size of a pea" means "was tiny"."""
    match = _POSSESSION.match(figure)
    if match is None:
        return ""
    subject = re.split(r"[,;:]", before)[-1].lower().split() or ["it"]
    ends = [at for at, word in enumerate(subject) if at and word in PREPOSITIONS]
    subject = subject[: ends[0]] if ends else subject
    if match[1].lower() != "had":
        return "is " if match[1].lower() == "has" else "am " if subject[-1] == "i" else "are "
    plural = possible_tags(subject[-1], "NOUN") == ("NNS",) or subject[-1] in _PLURAL_SUBJECTS
    return "were " if plural and subject[-1] not in _SINGULAR_SUBJECTS else "was "


def stated_property(figure: str) -> str:
    """The "fast" of "as fast as a snail", which the comparison either stresses or denies."""
    match = _DEGREE.match(figure)
    return match[1].lower() if match else ""


def framed_meanings(figure: str, deniable: bool) -> list[str]:
    """Both readings of a simile that names its property. The grader chooses between them."""
    if match := _POSSESSION.match(figure):
        plural = possible_tags(match[2].lower().split()[-1], "NOUN") == ("NNS",)
        amounts = "great", "poor" if plural else "little"
        return [f"{match[1]} {amount} {match[2]}".lower() for amount in amounts]
    if stated := stated_property(figure):
        return [f"very {stated}", f"not {stated}"][: 1 + deniable]
    return []
