"""Deciding which figures are safe to replace. A changed meaning is worse than no rewrite."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from plainsay.protocols import Figure, Judge, Slot
from plainsay.results import PARAPHRASE_FROM, Edit, Explanation
from plainsay.rewrite.protection import Protection
from plainsay.text.capitals import is_title_case, to_title_case
from plainsay.text.edits import apply_edits, edit_for
from plainsay.text.function_words import FUNCTION_WORDS, NEGATIONS
from plainsay.text.words import end_of_word, first_words, last_words, split_words

# The least score of a replacement at caution 0, 0.5 and 1. docs/results.md has what each gives.
_LEAST_SCORES = (0.7, 0.91, 0.95)
# An edit is judged again beside the sentence's other edits, and may lose this much there.
_SECOND_LOOK = 0.9
_ECHO_WORDS = 5
_STEM = 5


def rewritten(
    texts: Sequence[str],
    figures: Sequence[Sequence[Figure]],
    caution: float,
    load_judge: Callable[[], Judge],
) -> Iterator[Explanation]:
    """Each text with the figures that plainsay is sure of replaced.

    Args:
        texts: The documents.
        figures: Each one's figures in order, with their scored paraphrases.
        caution: From 0 to 1.
        load_judge: Called if a sentence has several edits, which are then judged together.
    """
    least = float(np.interp(caution, (0, 0.5, 1), _LEAST_SCORES))
    plans = [_plan(text, found, least) for text, found in zip(texts, figures, strict=True)]
    asked = [each for _, chosen in plans for each in _among_other_edits(chosen)]
    scores = load_judge().edits([(slot, _best(figure)) for figure, slot in asked]) if asked else []
    failed = {
        id(figure)
        for (figure, slot), again in zip(asked, scores, strict=True)
        if again < _SECOND_LOOK * least or _echoes(slot, _best(figure))
    }
    for text, (decided, chosen) in zip(texts, plans, strict=True):
        edits = tuple(_edit(text, each) for each in chosen if id(each) not in failed)
        metaphors = tuple(
            replace(each.metaphor, sure=False) if id(each) in failed else each.metaphor
            for each in decided
        )
        yield Explanation(text, metaphors, apply_edits(text, edits), edits)


def glossed(text: str, figures: Sequence[Figure]) -> Explanation:
    """The author's own words, with each figure's meaning in brackets where it first stands."""
    protection = Protection(text, figures)
    edits: dict[tuple[str, str], Edit] = {}
    for figure in figures:
        metaphor = figure.metaphor
        if metaphor.meaning and not protection.is_off_limits(figure):
            end = end_of_word(text, metaphor.end)
            added = Edit(end, end, f" ({metaphor.meaning})")
            edits.setdefault((metaphor.lemma, metaphor.meaning), added)
    # A text that is glossed a second time gains nothing.
    made = tuple(each for each in edits.values() if not text.startswith(" (", each.start))
    return Explanation(
        text, tuple(each.metaphor for each in figures), apply_edits(text, made), made
    )


def _best(figure: Figure) -> str:
    return figure.metaphor.paraphrases[0].text


def _edit(text: str, figure: Figure) -> Edit:
    words = (
        to_title_case(_best(figure))
        if is_title_case(split_words(figure.slot.text))
        else _best(figure)
    )
    return edit_for(text, figure.metaphor.start, figure.metaphor.end, words)


def _plan(text: str, figures: Sequence[Figure], least: float) -> tuple[list[Figure], list[Figure]]:
    """The figures with `sure` set, and those of them to replace."""
    protection = Protection(text, figures)
    decided, chosen = [], list[Figure]()
    for figure in figures:
        sure = figure.settled or (
            _is_sure(figure, least) and not protection.is_a_term(figure.metaphor)
        )
        decided.append(figure := replace(figure, metaphor=replace(figure.metaphor, sure=sure)))
        if sure and not figure.kept and not protection.is_off_limits(figure):
            touches = chosen and not text[chosen[-1].metaphor.end : figure.metaphor.start].strip()
            if figure.settled or not touches:
                chosen.append(figure)
    return decided, chosen


def _is_sure(figure: Figure, least: float) -> bool:
    if not figure.metaphor.paraphrases:
        return False
    best = figure.metaphor.paraphrases[0]
    return (
        best.score >= least
        and (best.grade is None or best.grade > PARAPHRASE_FROM)
        and _keeps_facts(figure.metaphor.text, best.text)
        and not _echoes(figure.slot, best.text)
    )


def _among_other_edits(chosen: Sequence[Figure]) -> Iterator[tuple[Figure, Slot]]:
    """For each sentence with several edits, each but the surest, with the others already made."""
    for figure in chosen:
        # A slot holds only a part of a long sentence, so each has its own neighbours.
        slot, offset = figure.slot, figure.metaphor.start - figure.slot.start
        first = bisect_left(chosen, offset, key=lambda each: each.metaphor.start)
        stop = bisect_right(chosen, offset + len(slot.text), key=lambda each: each.metaphor.end)
        together = chosen[first:stop]
        surest = max(together, key=lambda each: each.metaphor.paraphrases[0].score, default=figure)
        if figure is surest or figure.settled:
            continue
        others = [
            Edit(each.metaphor.start - offset, each.metaphor.end - offset, _best(each))
            for each in together
            if each is not figure
        ]
        before = apply_edits(slot.before, (each for each in others if each.end <= slot.start))
        start, end = len(before), len(before) + len(slot.target)
        yield figure, Slot(apply_edits(slot.text, others), start, end, slot.kind)


def _keeps_facts(old: str, new: str) -> bool:
    """Numbers and negation must survive."""
    facts = [
        word.text.lower()
        for word in split_words(old)
        if word.text.lower() in NEGATIONS or any(map(str.isdigit, word.text))
    ]
    return not Counter(facts) - Counter(word.text.lower() for word in split_words(new))


def _echoes(slot: Slot, replacement: str) -> bool:
    """Whether the replacement brings in a word that already stands close by."""

    def stems(text: str) -> set[str]:
        words = (word.text.lower() for word in split_words(text))
        return {word[:_STEM] for word in words if word.isalpha() and word not in FUNCTION_WORDS}

    near = f"{last_words(slot.before, _ECHO_WORDS)} {first_words(slot.after, _ECHO_WORDS)}"
    doubled = last_words(slot.before, 1).lower().split() == replacement.lower().split()[:1]
    doubled |= first_words(slot.after, 1).lower().split() == replacement.lower().split()[-1:]
    return doubled or bool((stems(replacement) - stems(slot.target)) & stems(near))
