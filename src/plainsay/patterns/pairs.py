"""A verb with its subject or object, and the queries that find the two together."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from plainsay.errors import InputError
from plainsay.search.queries import Term, Terms
from plainsay.search.tokens import is_word, tokenize
from plainsay.text.inflection import TAGS, forms, lemma, lemmas
from plainsay.text.words import plain

Relation = Literal["object", "subject"]
RELATIONS: tuple[Relation, ...] = ("object", "subject")
_MOST_WORDS = 5


@dataclass(frozen=True, slots=True)
class Pair:
    """The paper's (M, A), as lower-case lemmas. A phrasal verb keeps its particles."""

    verb: str
    noun: str
    relation: Relation

    @classmethod
    def of(cls, verb: str, noun: str, relation: str = "object") -> "Pair":
        """From words as a user types them, in any form.

        Args:
            verb: The verb, with any particles.
            noun: Its noun.
            relation: What the noun is to the verb: "object" or "subject".
        """
        name = relation.strip().lower()
        for each in RELATIONS:
            if name == each:
                return cls(verb_lemma(verb), noun_lemma(noun), each)
        raise InputError(f"The relation must be object or subject, not '{relation}'.")

    def __str__(self) -> str:
        first, second = (
            (self.verb, self.noun) if self.relation == "object" else (self.noun, self.verb)
        )
        return f"{first} {second}"


def verb_lemma(verb: str, tag: str | None = None) -> str:
    """A Penn `tag` settles whether "found" is a form of "find". With none, it is not."""
    head, *particles = _words(verb, "verb")
    bases = lemmas(head).get("VERB", ())
    fitting = [base for base in bases if head in forms(base, tag or "VB")]
    return " ".join([fitting[0] if fitting else lemma(head, "VERB"), *particles])


def noun_lemma(noun: str) -> str:
    *modifiers, head = _words(noun, "noun")
    # The guesser would take an unknown singular, such as "Belarus", for a plural.
    singular = not lemmas(head) and head.endswith(("us", "is", "ss"))
    return " ".join([*modifiers, head if singular else lemma(head, "NOUN")])


def _words(text: str, role: str) -> tuple[str, ...]:
    words = tokenize(plain(text)).words
    if not 0 < len(words) <= _MOST_WORDS or not all(map(is_word, words)):
        raise InputError(
            f"The {role} must be 1 to {_MOST_WORDS} words with no punctuation, not '{text[:60]}'."
        )
    return words


def verb_terms(verb: str) -> Terms:
    """Every inflection of the verb, then its particles."""
    head, *particles = verb.split()
    return _inflected([head], "VERB"), *(Term.one_of([each]) for each in particles)


def noun_terms(noun: str) -> Terms:
    *modifiers, head = noun.split()
    return *(Term.one_of([each]) for each in modifiers), any_noun([head])


def any_noun(nouns: Iterable[str]) -> Term:
    return _inflected(nouns, "NOUN")


def _inflected(bases: Iterable[str], upos: str) -> Term:
    return Term.one_of(form for base in bases for tag in TAGS[upos] for form in forms(base, tag))
