"""Fig-QA marks no spans, but most of its sentences follow a few frames that give them away."""

import re

from plainsay.datasets.figqa import Question
from plainsay.datasets.written import MarkedSpan

_BE = r"(?:\b(?:is|was|are|were)|['’]s)"
_FRAMES = (
    ("s", re.compile(r"\b((?:about )?as (?:[\w-]+ ){1,2}as .+)", re.IGNORECASE)),
    ("s", re.compile(rf"{_BE} ([\w-]+ (?:as|like) .+)", re.IGNORECASE)),
    ("s", re.compile(r"(?<= )(like .+)", re.IGNORECASE)),
    ("x", re.compile(rf"{_BE} (an? .+)", re.IGNORECASE)),
)
_PROPERTY = re.compile(
    rf"{_BE}(n['’]t| not)? (?:(?:very|really|extremely|quite|so|super|incredibly|an?) )*"
    r"([a-z-]+)(?: at all| person)?\W*$"
)


def mark_figure(question: Question) -> MarkedSpan | None:
    """The figure, with the one word that it means if the right answer is that simple."""
    text = question.text.rstrip(" .!,")
    for code, frame in _FRAMES:
        if figure := frame.search(text):
            meaning = _PROPERTY.search(question.right)
            right = (meaning[2],) if meaning and not meaning[1] else ()
            return MarkedSpan(*figure.span(1), code, right)
    return None
