"""Candidates for a span of several words, each with a rough prior. The grader ranks them."""

from collections.abc import Iterator
from dataclasses import replace

from plainsay.lexicon.dictionary import Listed, look_up
from plainsay.lexicon.fitting import fit
from plainsay.lexicon.thesaurus import PREDICATE, thesaurus, vividness
from plainsay.lexicon.wordnet import wordnet_phrases
from plainsay.propose.frames import framed_meanings, stated_property
from plainsay.propose.masked import Guesses
from plainsay.propose.word_form import can_inflect, known_tags, previous_word, read_word
from plainsay.protocols import Slot
from plainsay.text.function_words import (
    ARTICLES,
    BE,
    DETERMINERS,
    FUNCTION_WORDS,
    NEGATIONS,
    PARTICLES,
    PREPOSITIONS,
)
from plainsay.text.inflection import TAGS, indefinite_article, lemma, lemmas
from plainsay.text.words import Word, first_words, last_words, plain, split_words

_LISTED, _FROM_WORDNET, _FRAMED = 0.9, 0.35, 0.25
_GUESSES_OFFERED = 6
_ITSELF_A_METAPHOR = 0.35
_VERB_TAGS = frozenset(TAGS["VERB"])


def is_predicate(slot: Slot) -> bool:
    """Whether the span is the Y of "X is (not) Y"."""
    before = [word.text.lower() for word in split_words(last_words(slot.before, 2))]
    before = [word for word in before if word not in NEGATIONS]
    possessive = before[-1:] == ["'s"] and not FUNCTION_WORDS.intersection(before[-2:-1])
    return bool(BE.intersection(before[-1:])) and not possessive


def join_phrasal_verb(slot: Slot) -> tuple[Slot, str]:
    """Read "watered the plan down" as "watered down" followed by " the plan"."""
    words = split_words(slot.text, slot.start, slot.end)
    texts = [word.text.lower() for word in words]
    if len(words) < 3 or texts[-1] not in PARTICLES or PREPOSITIONS.intersection(texts[:-1]):
        return slot, ""
    idioms = (each for each in look_up(words) if len(each.phrase) > 1 and each.value.code != "p")
    if "VERB" not in lemmas(texts[0]) or any(each.stop == len(words) for each in idioms):
        return slot, ""
    verb = f"{words[0].text} {words[-1].text}"
    thing = " " + plain(slot.text[words[1].start : words[-2].end])
    text = slot.before + verb + thing + slot.after
    return Slot(text, slot.start, slot.start + len(verb), "phrasal verb"), thing


def phrase_candidates(slot: Slot, guesses: Guesses) -> dict[str, float]:
    words = split_words(slot.text, slot.start, slot.end)
    target = plain(slot.target)
    priors: dict[str, float] = {}

    def offer(candidates: Iterator[str] | list[str], prior: float, decay: float = 0.6) -> None:
        for rank, candidate in enumerate(candidates):
            priors[candidate] = priors.get(candidate, 0.0) + prior * decay**rank

    offer(
        _listed_senses([m for m in look_up(words) if len(m.phrase) > 1], words, slot, guesses),
        _LISTED,
    )
    if not priors and slot.kind != "simile":
        matches = [match for match in wordnet_phrases().matches(words) if _fills(match, words)]
        offer(_listed_senses(matches, words, slot, guesses), _FROM_WORDNET)
    if slot.kind == "simile":
        offer(framed_meanings(target, deniable=previous_word(slot) in BE), _FRAMED, decay=1)
    elif is_predicate(slot) and len(words) <= 2:
        entry = thesaurus().get((lemma(words[-1].text.lower(), "NOUN"), PREDICATE))
        offer(list(entry.paraphrases) if entry else [], _FROM_WORDNET)

    noun = lemmas(words[-1].text.lower()).get("NOUN")
    if not priors and len(words) == 2 and noun and not vividness(noun[0], "NOUN"):
        entry = thesaurus().get((words[0].text.lower(), "ADJ"))
        offer([f"{each} {words[1].text}" for each in entry.paraphrases] if entry else [], _FRAMED)

    own = {word.text.lower() for word in words} - {stated_property(target)}
    usable = [
        w for w in guesses.likeliest if lemmas(w) and w not in own and w not in FUNCTION_WORDS
    ]
    if verb_forms := known_tags(words[0].text.lower()) & _VERB_TAGS:
        usable = [w for w in usable if known_tags(w) - _VERB_TAGS or known_tags(w) & verb_forms]
    if _needs_noun(slot, words):
        usable = [word for word in usable if "NOUN" in lemmas(word)]
    for word in usable[:_GUESSES_OFFERED]:
        is_metaphor = any(vividness(bases[0], upos) for upos, bases in lemmas(word).items())
        prior = guesses.likeliest[word] * (_ITSELF_A_METAPHOR if is_metaphor else 1)
        offer([_with_article(word, words)], prior)
    return {text: prior for text, prior in priors.items() if text.lower() != target.lower()}


def _fills(match: Listed, words: list[Word]) -> bool:
    rest = words[: match.first] + words[match.stop :]
    return all(word.text.lower() in FUNCTION_WORDS for word in rest)


def _needs_noun(slot: Slot, words: list[Word]) -> bool:
    """After a determiner, and with no noun to follow, only a noun completes the phrase."""
    following = first_words(slot.after, 1).strip().lower()
    modifies = following[:1].isalpha() and following not in FUNCTION_WORDS
    opens_phrase = words[0].text.lower() in DETERMINERS and not is_predicate(slot)
    return opens_phrase or (previous_word(slot) in DETERMINERS and not modifies)


def _with_article(word: str, replaced: list[Word]) -> str:
    """A noun takes over the article of the phrase that it replaces. An adjective needs none."""
    article = replaced[0].text.lower()
    if (
        article not in ARTICLES
        or set(lemmas(word)) & {"ADJ", "ADV"}
        or word.endswith(("ed", "ing"))
    ):
        return word
    return f"{article if article == 'the' else indefinite_article(word)} {word}"


def _listed_senses(
    matches: list[Listed], words: list[Word], slot: Slot, guesses: Guesses
) -> Iterator[str]:
    """The senses of the longest phrase in the span, with the span's other words around them."""
    if not matches:
        return
    match = matches[0]
    leftover = words[: match.first] + words[match.stop :]
    if len(leftover) > len(match.phrase) or (leftover and match.value.code == "p"):
        return
    head, senses = words[match.first].text.lower(), match.value.senses
    tag = read_word(head, slot, guesses, "VERB").tag if match.value.code in "vp" else None
    # A gloss often fits as well, and the grader will say if it does not.
    offered = [each for sense in senses for each in sense.replacements]
    for each in offered or [sense.gloss for sense in senses]:
        if not tag or can_inflect(each, tag, slot):
            yield from filter(None, [fit(each, replace(match, varied=False), words, slot, tag)])
