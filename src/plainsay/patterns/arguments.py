"""Step 0: the subject or object of a marked verb, from spaCy's dependency parse."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from plainsay.errors import InputError, ModelError, needs_extra
from plainsay.patterns.pairs import Pair, Relation, noun_lemma, verb_lemma
from plainsay.protocols import Slot
from plainsay.text.function_words import BE
from plainsay.text.inflection import inflect, match_case

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

MODEL = "en_core_web_sm"
_RELATIVES = frozenset(["that", "which", "who", "whom"])
_PARTICLES = frozenset(["apart", "aside", "away", "back", "down", "off", "out", "up"])
_PARTICLE_TAGS = frozenset(["IN", "RB", "RBR", "RBS", "RP", "TO"])
# The tagger calls these nouns.
_PRONOUN = re.compile(r"(?:any|every|no|some)(?:body|one|thing)")
_SPACE = re.compile(r"\s+")
_parsing = threading.Lock()


@dataclass(frozen=True, slots=True)
class Expression:
    """A marked verb's pair. `whole` is false if a particle of the verb lies outside the span."""

    slot: Slot
    pair: Pair
    tag: str
    whole: bool

    def inflect(self, verb: str) -> str:
        return match_case(inflect(verb, self.tag), self.slot.target)


@cache
def parser() -> "Language":
    with needs_extra("corpus"):
        import spacy
        from thinc.api import use_ops
    try:
        with use_ops("numpy", use_blis=False):  # NumPy multiplies matrices faster than spaCy does.
            return spacy.load(MODEL, exclude=["ner", "lemmatizer"])
    except OSError as error:
        raise ModelError(
            f"spaCy's English model is missing. Run: python -m spacy download {MODEL} "
            f"(on conda-forge it is spacy-model-{MODEL})."
        ) from error


def parse(sentences: Iterable[str]) -> Iterator["Doc"]:
    """Tags and dependencies. The attribute ruler is slow, and only adds coarser tags."""
    return parser().pipe(sentences, batch_size=64, disable=["attribute_ruler"])


def expressions(slots: Sequence[Slot]) -> list[Expression | None]:
    """For each slot, its verb and noun. None if it is no verb, or has no noun as an argument."""
    if not slots:
        return []
    # A parser takes extra spaces and line breaks for words, so the sentence is put on one line.
    cut = [(slot.before.lstrip(), slot.target, slot.after) for slot in slots]
    parts = [[_SPACE.sub(" ", part) for part in each] for each in cut]
    found = []
    with _parsing:
        docs = parse(map("".join, parts))
        for slot, (before, target, _), doc in zip(slots, parts, docs, strict=True):
            found.append(_expression(slot, doc, len(before), len(before) + len(target)))
    return found


def holding(pair: Pair, sentences: Sequence[str]) -> list[str]:
    """The sentences whose parse has the pair, however far apart its two words stand."""
    length = len(pair.verb.split())
    with _parsing:
        return [
            doc.text
            for doc in parse(sentences)
            if any(pair in _pairs(list(doc[at : at + length])) for at in range(len(doc)))
        ]


def _expression(slot: Slot, doc: "Doc", start: int, end: int) -> Expression | None:
    marked = list(doc.char_span(start, end) or ())
    for pair in _pairs(marked):
        whole = set(particles(marked[0])) <= set(marked)
        return Expression(slot, pair, _tag(marked[0]), whole)
    return None


def _pairs(marked: list["Token"]) -> Iterator[Pair]:
    """If the tokens are a verb and its particles, that verb with each of its nouns."""
    if not marked or not is_verb(marked[0]):
        return
    verb, *rest = marked
    if any(token.tag_ not in _PARTICLE_TAGS for token in rest):
        return
    outside = [token for token in particles(verb) if token not in rest]
    # In "[arrive at] a deal", the preposition's object is the verb's.
    found: list[tuple[Relation, Token]] = [
        ("object", noun) for token in rest for noun in _children(token, "pobj") if is_noun(noun)
    ]
    for relation, noun in [*found, *arguments(verb)]:
        with suppress(InputError):  # OCR slips leave punctuation in words.
            yield Pair(verb_of([*marked, *outside]), noun_lemma(noun.text), relation)


def verb_of(tokens: Sequence["Token"]) -> str:
    return verb_lemma(" ".join(token.text for token in tokens), _tag(tokens[0]))


def particles(verb: "Token") -> list["Token"]:
    """The parser often labels a particle that follows the object as an adverb."""
    late = [each for each in _children(verb, "advmod") if each.lower_ in _PARTICLES]
    return _children(verb, "prt") or [each for each in late if each.i > verb.i][:1]


def is_noun(token: "Token") -> bool:
    return token.tag_.startswith("NN") and token.is_alpha and not _PRONOUN.fullmatch(token.lower_)


def is_verb(token: "Token") -> bool:
    """A main verb, other than "be"."""
    return token.tag_.startswith("VB") and "aux" not in token.dep_ and token.lower_ not in BE


def arguments(verb: "Token") -> Iterator[tuple[Relation, "Token"]]:
    """The verb's nouns in their logical roles, objects first. A passive's subject is an object."""
    surface = _surface_subjects(verb)
    objects = _children(verb, "dobj")
    subjects = [noun for by in _children(verb, "agent") for noun in _children(by, "pobj")]
    if _is_passive(verb):
        objects += surface
    else:
        subjects += surface
    if verb.dep_ == "relcl" and not objects and not any(map(_is_relative, surface)):
        # "The decision they imposed". But "the day they came" and "the way in which" are not.
        fronted = _children(verb, "prep", "advmod", "ccomp", "xcomp")
        if not any(each.i < verb.i or is_verb(each) for each in fronted):
            objects.append(verb.head)
    roles: tuple[tuple[Relation, list[Token]], ...] = (("object", objects), ("subject", subjects))
    for relation, tokens in roles:
        for token in tokens:
            noun = verb.head if verb.dep_ in ("relcl", "acl") and _is_relative(token) else token
            if is_noun(noun):
                yield relation, noun


def _surface_subjects(verb: "Token") -> list["Token"]:
    """The verb's own subject, the one that it shares with its head, or the noun it describes."""
    while not (own := _children(verb, "nsubj", "nsubjpass")):
        if verb.dep_ in ("amod", "acl", "compound") and verb.tag_ in ("VBN", "VBG"):
            return [verb.head]
        controlled = verb.dep_ == "xcomp" and not _children(verb.head, "dobj")
        if verb.dep_ != "conj" and not controlled:
            return []
        verb = verb.head
    return own


def _is_passive(verb: "Token") -> bool:
    if _children(verb, "auxpass"):
        return True
    if verb.tag_ not in ("VBN", "VBD") or _children(verb, "aux", "dobj", "nsubj"):
        return False
    # A second verb shares the voice of the first: "was made and shelved", "has risen and fallen".
    return _is_passive(verb.head) if verb.dep_ == "conj" else verb.tag_ == "VBN"


def _is_relative(token: "Token") -> bool:
    return token.lower_ in _RELATIVES


def _children(token: "Token", *labels: str) -> list["Token"]:
    return [child for child in token.children if child.dep_ in labels]


def _tag(verb: "Token") -> str:
    return verb.tag_ if verb.tag_ in ("VBD", "VBN", "VBZ", "VBG") else "VB"
