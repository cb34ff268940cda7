"""The fixed wordings of a simile, which say how its meaning can be put."""

import re

_POSSESSION = re.compile(r"(has|have|had) (?:all )?the ((?:[\w-]+ ){0,1}[\w-]+) of ", re.IGNORECASE)
_DEGREE = re.compile(r"(?:about )?(?:as )?((?:[\w-]+ )?[\w-]+) (?:as|like) ", re.IGNORECASE)
_COPULA = {"has": "is ", "have": "are ", "had": "was "}


def lead_for(figure: str) -> str:
    """ "had the size of a pea" means "was tiny": the verb must change before a property fits."""
    match = _POSSESSION.match(figure)
    return _COPULA[match[1].lower()] if match else ""


def stated_property(figure: str) -> str:
    """The "fast" of "as fast as a snail", which the comparison either stresses or denies."""
    match = _DEGREE.match(figure)
    return match[1].lower() if match else ""


def framed_meanings(figure: str) -> list[str]:
    """Both readings of a simile that names its property. The grader chooses between them."""
    if match := _POSSESSION.match(figure):
        return [f"{match[1]} {amount} {match[2]}".lower() for amount in ("great", "little")]
    if stated := stated_property(figure):
        return [f"very {stated}", f"not {stated}"]
    return []
