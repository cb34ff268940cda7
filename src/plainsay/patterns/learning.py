"""Learning selectional preferences from a parsed sample of the user's corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from plainsay.errors import InputError
from plainsay.patterns.arguments import arguments, is_noun, is_verb, parse, particles, verb_of
from plainsay.patterns.clustering import NounContexts, cluster_nouns
from plainsay.patterns.pairs import RELATIONS, noun_lemma
from plainsay.patterns.preferences import Preferences

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

SAMPLE_WORDS = 1_000_000
# With fewer verb-noun pairs than this, the ready-made table knows more than the corpus does.
FEWEST_PAIRS = 2000


def take_words(sentences: Iterable[str], words: int) -> Iterator[str]:
    for sentence in sentences:
        if words <= 0:
            return
        words -= sentence.count(" ") + 1
        yield sentence


def count_contexts(sentences: Iterable[str]) -> NounContexts:
    """For each noun, how often it fills each (relation, word)."""
    contexts: NounContexts = defaultdict(Counter)
    for doc in parse(sentences):
        for noun, relation, word in _links(doc):
            contexts[noun_lemma(noun.text)][relation, word] += 1
    return dict(contexts)


def _links(doc: "Doc") -> Iterator[tuple["Token", str, str]]:
    for token in doc:
        if is_verb(token):
            try:
                verb = verb_of([token, *particles(token)])
            except InputError:  # OCR slips leave punctuation in words.
                continue
            for relation, noun in arguments(token):
                yield noun, relation, verb
        elif is_noun(token):
            # These say what kind of thing a noun is, and so help only to cluster it.
            for child in token.children:
                if child.dep_ in ("amod", "compound", "conj", "prep") and child.is_alpha:
                    yield token, child.dep_, child.lower_
            if token.dep_ == "pobj":
                yield token, f"after {token.head.lower_}", token.head.head.lower_
            elif token.dep_ == "conj":
                yield token, "conj", token.head.lower_


def learn_preferences(contexts: NounContexts) -> Preferences | None:
    """None if the corpus is too small to learn from."""
    pairs = [
        (relation, verb, noun, count)
        for noun, seen in contexts.items()
        for (relation, verb), count in seen.items()
        if relation in RELATIONS
    ]
    if sum(count for *_, count in pairs) < FEWEST_PAIRS:
        return None
    clusters = cluster_nouns(contexts)
    if clusters is None:
        return None
    counts: dict[str, dict[str, Counter[int]]] = {each: defaultdict(Counter) for each in RELATIONS}
    for relation, verb, noun, count in pairs:
        if noun in clusters.classes:
            counts[relation][verb][clusters.classes[noun]] += count
    return Preferences({**clusters.nearest_classes, **clusters.classes}, counts, clusters.similar)
