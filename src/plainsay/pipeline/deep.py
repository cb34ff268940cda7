"""Asking a generative model, local or behind an endpoint, about what the dictionary lacks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from plainsay.meanings.checks import checked_comparison, checked_meaning
from plainsay.meanings.options import Option
from plainsay.pipeline.stages import Stages
from plainsay.propose.chat_wording import replacements_in
from plainsay.protocols import Figure, Judge, Reading, Slot
from plainsay.results import Paraphrase

# The judge learnt mostly from dictionary glosses, so it may only veto what it is sure is wrong.
_VETO_BELOW = 0.03
# It is a fair judge of a single word, which is also the answer likeliest to be too vague.
_VETO_ONE_WORD_BELOW = 0.5
_LEAST_OFFERED = 0.5
_LONGEST_FIGURE_CHARACTERS, _LONGEST_REPLACED = 200, 4


class Read(NamedTuple):
    """A reading that passed the checks, and the judge's chance that its meaning is right."""

    option: Option
    chance: float


def deep_reading(
    stages: Stages, figures: Sequence[Figure]
) -> Callable[[list[int]], dict[int, Read]]:
    """A function that reads the figures at given places, and keeps the readings that pass.

    Only a figure that has a `passage` is read. If there is none, no model is loaded.
    """

    def read(places: list[int]) -> dict[int, Read]:
        passages = {at: each for at in places if (each := _passage_to_read(figures[at]))}
        if not passages:
            return {}
        readings = dict(zip(passages, stages.reader().read(list(passages.values())), strict=True))
        meanings = {
            at: meaning
            for at in passages
            if (meaning := checked_meaning(passages[at], readings[at]))
        }
        chances = stages.judge().meanings([(figures[at].slot, [meanings[at]]) for at in meanings])
        return {
            at: Read(_option(passages[at], readings[at], meaning), chance)
            for (at, meaning), (chance,) in zip(meanings.items(), chances, strict=True)
            if chance >= _least_chance(figures[at].slot, meaning)
        }

    return read


def with_replacement(
    judge: Judge, slot: Slot, option: Option, offers: Sequence[Paraphrase]
) -> list[Paraphrase]:
    """The `offers`, led by the option's replacement if the judge passes it."""
    for text in option.replacements:
        (score,) = judge.edits([(slot, text)])
        if score >= _LEAST_OFFERED:
            return [Paraphrase(text, round(score, 4)), *(o for o in offers if o.text != text)]
    return list(offers)


def _least_chance(slot: Slot, meaning: str) -> float:
    """One word is often a simile's whole point."""
    return _VETO_BELOW if " " in meaning or slot.kind == "simile" else _VETO_ONE_WORD_BELOW


def _passage_to_read(figure: Figure) -> Slot | None:
    """A field's term is left alone, as a small model would explain its everyday sense."""
    is_short = len(figure.metaphor.text) <= _LONGEST_FIGURE_CHARACTERS
    is_open = not figure.settled and figure.metaphor.kind != "term"
    return figure.passage if is_short and is_open else None


def _option(passage: Slot, reading: Reading, meaning: str) -> Option:
    comparison = checked_comparison(passage, reading)
    is_short = len(passage.target.split()) <= _LONGEST_REPLACED
    # Cleaning splits a list at its commas, and a part of one says less than the whole.
    parts = replacements_in(reading.replacement, passage) if is_short else []
    return Option(
        f"{meaning}; {comparison}" if comparison else meaning,
        tuple(parts) if len(parts) == 1 else (),
    )
