"""The dictionary's senses for a span, among which the judge chooses."""

from itertools import chain, zip_longest
from typing import NamedTuple

from plainsay.lexicon.dictionary import UPOS_OF_CODE, Listed, look_up
from plainsay.lexicon.fitting import fit
from plainsay.lexicon.images import points_of
from plainsay.protocols import Slot
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import UPOS
from plainsay.text.words import Word, split_words

_MOST_OPTIONS, _MOST_PARTIAL = 9, 6
# In a longer figure, no one word carries the meaning.
_LONGEST_IN_PARTS = 6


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


def partial_options(slot: Slot) -> list[Option]:
    """For a span that is no headword: what a simile's image suggests, or what its parts mean."""
    words = split_words(slot.text, slot.start, slot.end)
    if slot.kind == "simile":
        texts = [word.text.lower() for word in words]
        opening = max(
            (at for at, text in enumerate(texts[:3]) if text in ("like", "as")), default=0
        )
        groups = points_of(words[opening:])[:2]
    elif len(words) <= _LONGEST_IN_PARTS:
        groups = _senses_of_parts(words)
    else:
        return []
    glosses = dict.fromkeys(filter(None, chain(*zip_longest(*groups))))
    return [Option(gloss) for gloss in glosses][:_MOST_PARTIAL]


def _senses_of_parts(words: list[Word]) -> list[list[str]]:
    """Each gloss names its headword, so that it is not taken for the meaning of the whole."""
    taken: dict[int, int] = {}
    groups = []
    for match in look_up(words):
        own, headword = match.own_words(), match.value
        is_inside_another = any(taken.get(at, 0) > len(own) for at in own)
        if not is_inside_another and not FUNCTION_WORDS.issuperset(match.phrase):
            taken |= dict.fromkeys(own, len(own))
            groups.append([f"{headword.lemma}: {sense.gloss}" for sense in headword.senses])
    return groups


def _is_the_whole(match: Listed, words: list[Word]) -> bool:
    """Whether the rest of the span is only small words."""
    outside = words[: match.first] + words[match.stop :]
    return all(word.text.lower() in FUNCTION_WORDS for word in outside)


def _best_of(matches: list[Listed], slot: Slot) -> list[Listed]:
    """The words "come up with" may be "come up" and a preposition, but they are not "come"."""
    longest = max((len(match.own_words()) for match in matches), default=0)
    if longest == 1 and slot.kind == "simile":  # Its image is a thing, whatever the verb means.
        return [match for match in matches if match.value.code not in "vp"]
    if longest == 1:
        return [match for match in matches if _is_of_kind(match, slot)] or matches
    return [match for match in matches if len(match.own_words()) >= max(longest - 1, 2)]


def _is_of_kind(match: Listed, slot: Slot) -> bool:
    return UPOS_OF_CODE.get(match.value.code) == UPOS.get(slot.kind)
