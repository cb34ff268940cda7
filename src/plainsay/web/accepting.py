"""From the words that a user accepted to an edit that reads well in its sentence."""

import re
from collections.abc import Iterator

from plainsay.results import Edit
from plainsay.text.edits import edit_for
from plainsay.web.review import Mark, Passage

# The "A" of "Plan A collapsed" is no article.
_ARTICLE_BEFORE = re.compile(r"(?<![\w'’.-])(an?|the|AN|THE|(?<!\w )(?:An?|The))\s+\Z")
_DETERMINER = re.compile(
    r"(an?|the|this|that|these|those|my|your|his|her|its|our|their|some|any|no|each|every)(\s|\Z)",
    re.IGNORECASE,
)
# These follow "the", but not "a".
_QUANTITY = re.compile(r"(many|several|numerous|lots|plenty)(\s|\Z)", re.IGNORECASE)
_LOOK_BACK = 40


def accepted_edits(passage: Passage) -> Iterator[tuple[Mark, Edit]]:
    """Each accepted mark with its edit, in the passage's offsets."""
    position = 0
    for mark in passage.marks:
        if mark.replacement:
            edit = edit_with(passage.text, mark.start, mark.end, mark.replacement)
            if edit.start < position:  # The user has replaced the article as well.
                edit = Edit(mark.start, mark.end, _one_line(mark.replacement))
            position = edit.end
            yield mark, edit


def edit_with(text: str, start: int, end: int, words: str) -> Edit:
    """Words that bring a determiner replace the article too: "an avalanche" becomes "a lot"."""
    words = _one_line(words)
    article = _ARTICLE_BEFORE.search(text, max(start - _LOOK_BACK, 0), start)
    if article and (
        _DETERMINER.match(words) or (_QUANTITY.match(words) and article[1].lower() != "the")
    ):
        start = article.start()
    return edit_for(text, start, end, words)


def _one_line(words: str) -> str:
    """Pasted words can bring control characters, which Word's XML cannot hold."""
    return re.sub(r"[\s\x00-\x1f\ud800-\udfff\ufffe\uffff]+", " ", words).strip()
