"""The fixed wordings of a simile, which say how its meaning can be put."""

import re

_DEGREE = re.compile(r"(?:about )?(?:as )?((?:[\w-]+ )?[\w-]+) (?:as|like) ", re.IGNORECASE)


def stated_property(figure: str) -> str:
    """The "fast" of "as fast as a snail", which the comparison either stresses or denies."""
    match = _DEGREE.match(figure)
    return match[1].lower() if match else ""


def framed_meanings(figure: str, deniable: bool) -> list[str]:
    """Both readings of a simile that names its property. The grader chooses between them."""
    if stated := stated_property(figure):
        return [f"very {stated}", f"not {stated}"][: 1 + deniable]
    return []
