"""Giving a dictionary's replacement the form that its headword has in a sentence."""

from plainsay.lexicon.dictionary import Listed
from plainsay.protocols import Slot
from plainsay.text.function_words import ARTICLES, BE, DETERMINERS, HAVE, PARTICLES, PREPOSITIONS
from plainsay.text.inflection import (
    TAGS,
    forms,
    indefinite_article,
    inflect,
    lemmas,
    match_case,
    possible_tags,
)
from plainsay.text.phrases import OBJECT, OWNER, PASSIVE, SELF, phrase_parts
from plainsay.text.words import Word, first_words, last_words, plain, split_words

_SLOT_OF = {OWNER: OWNER, "someone's": OWNER, OBJECT: OBJECT, "something": OBJECT, SELF: SELF}
_BEFORE_PARTICIPLE = BE | HAVE | {"get", "gets", "got", "getting"}
_BEFORE_BASE_FORM = frozenset(
    "to will would must should can could may might shall do does did 'll ca wo cannot let".split()  # noqa: SIM905
)
_WITH_NO_PASSIVE = frozenset(["become", "come", "fall", "go", "rise"])
_PRONOUNS = frozenset(["it", "them", "him", "her", "me", "us", "you", "this", "that"])


def fit(
    replacement: str, match: Listed, words: list[Word], slot: Slot, tag: str | None = None
) -> str | None:
    """What replaces the whole span, whose `words` hold `match`. None if that is in doubt.

    `tag` is the form of the headword's verb, if that is known already.
    """
    if match.varied or PASSIVE in match.fillers:
        return None
    inflected = _inflected(replacement, match, words, slot, tag)
    filled = inflected and _filled(inflected, match, words, slot)
    if not filled:
        return None
    before = slot.text[slot.start : words[match.first].start]
    after = slot.text[words[match.stop - 1].end : slot.end]
    previous = "".join((slot.before + before).lower().split()[-1:])
    if filled.split()[0] in ARTICLES and previous in DETERMINERS:
        filled = filled.partition(" ")[2]
    if before.lower().strip() in ("a", "an"):
        before = f"{indefinite_article(filled)} "
    return match_case(plain(before + filled + after), slot.target)


def _inflected(
    replacement: str, match: Listed, words: list[Word], slot: Slot, tag: str | None
) -> str | None:
    code = match.value.code
    written = [part for at in match.own_words() for part in words[at].text.lower().split("-")]
    # A clause's replacement is in the tense in which the clause is listed.
    parts = phrase_parts(match.value.lemma) if code == "s" else match.phrase
    listed = [part for part in parts if part not in _SLOT_OF]
    changed = [a for a, b in zip(written, listed, strict=False) if a != b and a != "an"]
    if code in "vp" and changed in ([], written[:1]) and "-" not in words[match.first].text:
        before = slot.text[: words[match.first].start]
        tags = [tag] if tag else _verb_tags(written[0], listed[0], before, slot.after)
        if "VBD" in tags and _is_never_a_participle(replacement, before):
            tags = [each for each in tags if each != "VBN"]
        fitting = {inflect(replacement, each) for each in tags}
        return fitting.pop() if len(fitting) == 1 else None
    if not changed:
        return replacement
    if code == "n" and len(changed) == 1 and "NNS" in possible_tags(changed[0], "NOUN"):
        first, _, rest = replacement.partition(" ")
        return inflect(rest if first in ARTICLES else replacement, "NNS")
    return None


def _verb_tags(verb: str, base: str, before: str, after: str) -> list[str]:
    """The forms that the verb may be in here. Several if its neighbours do not settle it."""
    tags = list(possible_tags(verb, "VERB"))
    if "VERB" not in lemmas(verb):  # A guess at its lemma may be wrong, but the headword is not.
        tags = [tag for tag in TAGS["VERB"] if verb in forms(base, tag)]
    previous = [word.text.lower() for word in split_words(last_words(before, 3))]
    while previous and _is_an_adverb(previous[-1]):
        previous.pop()
    last = "".join(previous[-1:])
    if "VB" in tags and (last in _BEFORE_BASE_FORM or not last):
        return ["VB"]
    if "VBN" in tags and (last in _BEFORE_PARTICIPLE or first_words(after, 1).strip() == "by"):
        return ["VBN"]
    if "VBD" in tags and last in ("he", "she", "it"):
        return ["VBD"]
    if last in ("i", "we", "you", "they", "who", "that", "which") or tags == ["VB", "VBN"]:
        return [tag for tag in tags if tag != "VBN"] or tags
    return tags


def _is_never_a_participle(replacement: str, before: str) -> bool:
    """A verb with no passive is "rose", not "risen", unless an auxiliary comes before it."""
    earlier = (word.text.lower() for word in split_words(before))
    return replacement.split()[0] in _WITH_NO_PASSIVE and _BEFORE_PARTICIPLE.isdisjoint(earlier)


def _is_an_adverb(word: str) -> bool:
    return word in ("not", "n't") or (word != "to" and set(lemmas(word)) == {"ADV"})


def _filled(replacement: str, match: Listed, words: list[Word], slot: Slot) -> str | None:
    """With the words that fill the headword's slots put into the replacement's."""
    fillers = {
        name: slot.text[words[first].start : words[stop - 1].end]
        for name, (first, stop) in match.fillers.items()
    }
    parts = replacement.split()
    wanted = {_SLOT_OF[part] for part in parts if part in _SLOT_OF}
    if not wanted <= fillers.keys():
        return None
    if OBJECT in fillers.keys() - wanted:
        takes_object = len(parts) == 1 or parts[-1] in PREPOSITIONS or parts[0].endswith("ly")
        is_awkward = parts[-1] in PARTICLES and fillers[OBJECT].lower() in _PRONOUNS
        if match.value.code != "p" or not takes_object or is_awkward:
            return None
        parts.append(OBJECT)
    return " ".join(fillers[_SLOT_OF[part]] if part in _SLOT_OF else part for part in parts)
