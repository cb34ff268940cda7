"""Deciding which metaphors are safe to replace. A changed meaning is worse than no rewrite."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plainsay.protocols import Figure
from plainsay.results import PARAPHRASE_FROM, Edit, Explanation, Metaphor
from plainsay.text.edits import apply_edits, edit_for
from plainsay.text.function_words import NEGATIONS
from plainsay.text.quotations import quotations
from plainsay.text.words import split_words

_LEAST_FOR_PHRASE, _LEAST_FOR_VERB, _LEAST_FOR_WORD = 3.1, 3.3, 3.5
_LEAST_AT_MOST_CAUTIOUS = 3.75


def explanation(text: str, found: Sequence[Figure], caution: float) -> Explanation:
    """`found` carries each metaphor's paraphrases."""
    quoted = quotations(text) if found else []
    quotation_ends = [end for _, end in quoted]
    metaphors: list[Metaphor] = []
    edits: list[Edit] = []
    for each in found:
        metaphor = each.metaphor
        opens_sentence = not any(map(str.isalnum, each.slot.before))
        sure = each.settled or is_sure(metaphor, opens_sentence, caution)
        metaphors.append(replace(metaphor, sure=sure))
        following = bisect_right(quotation_ends, metaphor.start)
        in_quotation = following < len(quoted) and quoted[following][0] < metaphor.end
        if sure and not each.kept and not in_quotation:
            edit = edit_for(text, metaphor.start, metaphor.end, metaphor.paraphrases[0].text)
            # Neighbours were each graded beside the other's old words.
            if not edits or text[edits[-1].end : edit.start].strip() or each.settled:
                edits.append(edit)
    return Explanation(text, tuple(metaphors), apply_edits(text, edits), tuple(edits))


def is_sure(metaphor: Metaphor, opens_sentence: bool, caution: float) -> bool:
    """Whether the best paraphrase may replace the metaphor. `caution` runs from 0 to 1."""
    if not metaphor.paraphrases:
        return False
    best = metaphor.paraphrases[0]
    return (
        best.grade is not None
        and best.grade >= _least_grade(metaphor, caution)
        and metaphor.score >= 0.3 + 0.6 * caution
        and best.score >= 0.4 * caution
        and _keeps_facts(metaphor, best.text, opens_sentence)
    )


def _least_grade(metaphor: Metaphor, caution: float) -> float:
    """The grader rates a one-word change more kindly than a phrase's, so a word needs more."""
    if len(metaphor.text.split()) > 1:
        usual = _LEAST_FOR_PHRASE
    else:
        usual = _LEAST_FOR_VERB if metaphor.kind == "verb" else _LEAST_FOR_WORD
    return float(np.interp(caution, (0, 0.5, 1), (PARAPHRASE_FROM, usual, _LEAST_AT_MOST_CAUTIOUS)))


def _keeps_facts(metaphor: Metaphor, replacement: str, opens_sentence: bool) -> bool:
    """Names, numbers and negation must survive."""
    old, new = ([word.text for word in split_words(text)] for text in (metaphor.text, replacement))
    if metaphor.kind == "simile":
        return True  # What a simile compares with is not a fact about its subject.
    names = [] if metaphor.text.isupper() else [w for w in old[opens_sentence:] if w[0].isupper()]
    numbers = [word for word in old if any(map(str.isdigit, word))]
    negations = [word for word in old if word.lower() in NEGATIONS]
    return not Counter(names + numbers + negations) - Counter(new)
