"""Giving each figure a meaning, and the replacements that go with that meaning."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from plainsay.meanings.options import Option, listed_options, partial_options
from plainsay.pipeline.deep import Read, deep_reading, with_replacement
from plainsay.pipeline.options import Options
from plainsay.pipeline.stages import Stages
from plainsay.protocols import Figure, Judge, Slot
from plainsay.results import PARAPHRASE_FROM, Paraphrase

# Below this chance of being right, no meaning is better than a misleading one.
_LEAST_CHANCE = 0.5
# The judge underrates a long idiom's only sense, which is mostly right from here up.
_ONLY_SENSE_FROM, _LONG_IDIOM_WORDS = 0.25, 3
# A sense that is less sure is shown, but its replacements are not worth judging.
_REPLACED_FROM = 0.65
# The judge believes a guess more than it should, as against a sense from the dictionary.
_GUESS_DISCOUNT = 0.9
_GUESSES, _PARAPHRASES_SHOWN = 4, 5


class Chosen(NamedTuple):
    """The likeliest option for a slot, and the judge's chance that it is right."""

    option: Option = Option("")
    chance: float = 0.0
    was_read: bool = False

    @property
    def meaning(self) -> str | None:
        return self.option.gloss if self.chance >= _LEAST_CHANCE else None


def choose_meanings(
    judge: Judge,
    slots: Sequence[Slot],
    offers: Sequence[Sequence[Paraphrase]],
    read: Callable[[list[int]], dict[int, Read]],
) -> list[Chosen]:
    """The dictionary is tried first. `read` is asked about the slots at the places that still
    have no answer, and a slot's `offers` come last.
    """
    options = [listed_options(slot) or partial_options(slot) for slot in slots]
    chosen = list(map(_with_only_sense, slots, options, _likeliest(judge, slots, options)))
    for at, said in read([at for at, each in enumerate(chosen) if each.meaning is None]).items():
        # A reading has passed checks of its own.
        chosen[at] = Chosen(said.option, max(said.chance, _LEAST_CHANCE), was_read=True)
    if unknown := [at for at, each in enumerate(chosen) if each.meaning is None and offers[at]]:
        guesses = [list(map(as_option, offers[at][:_GUESSES])) for at in unknown]
        second = _likeliest(judge, [slots[at] for at in unknown], guesses)
        for at, each in zip(unknown, second, strict=True):
            chosen[at] = each._replace(chance=_GUESS_DISCOUNT * each.chance)
    return chosen


def explain_marked(
    stages: Stages, figures: Sequence[Figure], offers: Sequence[list[Paraphrase]]
) -> list[tuple[str | None, list[Paraphrase]]]:
    """For spans that the user marked, each one's meaning and its paraphrases."""
    judge, slots = stages.judge(), [each.slot for each in figures]
    chosen = choose_meanings(judge, slots, offers, deep_reading(stages, figures))
    return [
        (
            best.meaning,
            with_replacement(judge, slot, best.option, given) if best.was_read else given,
        )
        for slot, best, given in zip(slots, chosen, offers, strict=True)
    ]


def as_option(guess: Paraphrase) -> Option:
    return Option(guess.text.lower(), (guess.text,))


def _with_only_sense(slot: Slot, options: list[Option], best: Chosen) -> Chosen:
    is_long = slot.kind == "idiom" and len(slot.target.split()) >= _LONG_IDIOM_WORDS
    if is_long and len(options) == 1 and best.chance >= _ONLY_SENSE_FROM:
        return best._replace(chance=max(best.chance, _LEAST_CHANCE))
    return best


def _likeliest(
    judge: Judge, slots: Sequence[Slot], options: Sequence[list[Option]]
) -> list[Chosen]:
    glosses = [[option.gloss for option in each] for each in options]
    chances = judge.meanings(list(zip(slots, glosses, strict=True)))
    return [
        max(map(Chosen, each, likely), key=lambda chosen: chosen.chance, default=Chosen())
        for each, likely in zip(options, chances, strict=True)
    ]


class Explainer:
    """Joins the dictionary, the proposers and the judge, as `options` ask."""

    def __init__(self, stages: Stages, options: Options) -> None:
        self._stages = stages
        # A stage or a source that the user names is asked about every figure.
        self._own_stages = options.proposer is not None or options.grader is not None
        self._asks_all = self._own_stages or bool(options.endpoint or options.corpus)

    def explain(self, figures: Sequence[Figure]) -> list[Figure]:
        """The figures with their meanings and, unless the glossary settled them, paraphrases."""
        if not figures:
            return []
        slots = [each.slot for each in figures]
        judge, offers = self._stages.judge(), self._offers(figures)
        chosen = choose_meanings(judge, slots, offers, deep_reading(self._stages, figures))
        candidates = list(map(self._candidates, figures, chosen, offers))
        asked = [
            (s, each.text) for s, listed in zip(slots, candidates, strict=True) for each in listed
        ]
        scores = iter(judge.edits(asked))
        explained = []
        for figure, best, listed in zip(figures, chosen, candidates, strict=True):
            # A replacement from the dictionary is no surer than the sense that it belongs to.
            scored = [
                replace(each, score=round(next(scores) * _trust(each, best), 4)) for each in listed
            ]
            ranked = tuple(sorted(scored, key=lambda each: -each.score))
            metaphor = figure.metaphor
            paraphrases = metaphor.paraphrases if figure.settled else ranked
            metaphor = replace(metaphor, meaning=best.meaning, paraphrases=paraphrases)
            explained.append(replace(figure, metaphor=metaphor))
        return explained

    def _offers(self, figures: Sequence[Figure]) -> list[list[Paraphrase]]:
        slots = [each.slot for each in figures if not each.settled] if self._asks_all else []
        offers = iter(
            self._stages.graded_proposer(_GUESSES).propose(slots, _PARAPHRASES_SHOWN)
            if slots
            else ()
        )
        return [
            list(each.metaphor.paraphrases) if each.settled else next(offers, [])
            for each in figures
        ]

    def _candidates(
        self, figure: Figure, best: Chosen, offers: list[Paraphrase]
    ) -> list[Paraphrase]:
        if figure.settled or figure.metaphor.kind == "term":
            return []
        is_used = best.was_read or (best.chance >= _REPLACED_FROM and not self._own_stages)
        listed = best.option.replacements if is_used else ()
        accepted = [each for each in offers if (each.grade or 0) > PARAPHRASE_FROM]
        by_text = {
            each.text: each for each in (*(Paraphrase(text, 0) for text in listed), *accepted)
        }
        return list(by_text.values())[:_PARAPHRASES_SHOWN]


def _trust(candidate: Paraphrase, best: Chosen) -> float:
    return best.chance**0.5 if candidate.grade is None else 1.0
