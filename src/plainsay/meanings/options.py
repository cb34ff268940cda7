"""The dictionary's senses for a span, among which the judge chooses."""

from typing import NamedTuple

from plainsay.lexicon.dictionary import UPOS_OF_CODE, Listed, look_up
from plainsay.lexicon.fitting import fit
from plainsay.protocols import Slot
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import UPOS
from plainsay.text.words import Word, split_words

_MOST_OPTIONS = 9


class Option(NamedTuple):
    """A possible meaning. Each of its `replacements` is ready to stand in the span's place."""

    gloss: str
    replacements: tuple[str, ...] = ()


def listed_options(slot: Slot) -> list[Option]:
    """The senses of the longest headwords in the span, commonest first."""
    words = split_words(slot.text, slot.start, slot.end)
    whole = [match for match in look_up(words) if _is_the_whole(match, words)]
    options: dict[str, Option] = {}
    for match in _best_of(whole, slot):
        # A preposition that is left over belongs to the old verb, and may not suit the new.
        can_replace = match.stop == len(words) and (len(words) > 1 or _is_of_kind(match, slot))
        for gloss, replacements in match.value.senses:
            fitted = [fit(each, match, words, slot) for each in replacements if can_replace]
            options.setdefault(gloss, Option(gloss, tuple(filter(None, fitted))))
    return list(options.values())[:_MOST_OPTIONS]


def _is_the_whole(match: Listed, words: list[Word]) -> bool:
    """Whether the rest of the span is only small words."""
    outside = words[: match.first] + words[match.stop :]
    return all(word.text.lower() in FUNCTION_WORDS for word in outside)


def _best_of(matches: list[Listed], slot: Slot) -> list[Listed]:
    """The words "come up with" may be "come up" and a preposition, but they are not "come"."""
    longest = max((len(match.own_words()) for match in matches), default=0)
    if longest == 1:
        return [match for match in matches if _is_of_kind(match, slot)] or matches
    return [match for match in matches if len(match.own_words()) >= max(longest - 1, 2)]


def _is_of_kind(match: Listed, slot: Slot) -> bool:
    return UPOS_OF_CODE.get(match.value.code) == UPOS.get(slot.kind)
