"""Each source of paraphrases, as a metaphor with candidates rated from 0 to 1."""

import random
from collections import defaultdict
from dataclasses import dataclass

from plainsay.datasets import figqa, impli, munch, written
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore, Split
from plainsay.lexicon.thesaurus import thesaurus
from plainsay.lexicon.wordnet import neighbours
from plainsay.text.brackets import parse_brackets
from plainsay.text.edits import substitute
from plainsay.text.inflection import TAGS, inflect, lemmas, possible_tags

# A wrong word leaves the rest of the sentence true, so it rates above a wrong meaning.
RIGHT, APT, INAPT, WRONG = 0.95, 0.9, 0.12, 0.04
_RATING_OF_REWRITE = {1: WRONG, 2: 0.25, 3: 0.75, 4: 0.97}


@dataclass(frozen=True)
class Rated:
    text: str
    candidates: dict[str, float]


def from_figqa(store: DataStore, split: Split) -> list[Rated]:
    return [Rated(q.text, {q.right: APT, q.wrong: WRONG}) for q in figqa.read(store, split)]


def from_judgements(store: DataStore, split: Split) -> list[Rated]:
    merged: dict[str, dict[str, float]] = defaultdict(dict)
    for row in munch.read_judgements(store, split):
        for option, apt in zip(row.options, row.apt, strict=True):
            merged[row.text][option] = APT if apt else INAPT
    return [Rated(*entry) for entry in merged.items()]


def from_substitutes(store: DataStore, rng: random.Random) -> list[Rated]:
    """One of MUNCH's answers, against a synonym of some other sense of the word."""
    examples = []
    for item in munch.read(store, "train"):
        target = item.text[item.start : item.end].lower()
        other_senses = [word for word in _other_senses(target) if word not in item.answers]
        if other_senses:
            words = {rng.choice(item.answers).replace("-", " "): APT, rng.choice(other_senses): 0.2}
            examples.append(_substituted(item.text, item.start, item.end, words))
    return examples


def _other_senses(word: str) -> list[str]:
    readings = [(upos, bases[0]) for upos, bases in lemmas(word).items() if upos in TAGS]
    return [
        inflect(synonym, possible_tags(word, upos)[0])
        for upos, base in readings
        if (entry := thesaurus().get((base, upos)))
        for synonym in neighbours(base, upos).synonyms[3:]
        if synonym not in entry.paraphrases
    ]


def _substituted(text: str, start: int, end: int, words: dict[str, float]) -> Rated:
    return Rated(
        text, {substitute(text, start, end, word): rating for word, rating in words.items()}
    )


def from_graded(split: Split) -> list[Rated]:
    return [
        Rated(text, {candidate: (grade - 1) / 3 for candidate, grade in grades.items()})
        for text, grades in written.read_graded(split)
    ]


def from_marked(split: Split, rng: random.Random) -> list[Rated]:
    return [
        _substituted(
            sentence.text,
            mark.start,
            mark.end,
            {rng.choice(mark.right[:2]): RIGHT, rng.choice(mark.wrong): WRONG},
        )
        for sentence in written.read_marked(split)
        for mark in sentence.marks
        if mark.right and mark.wrong
    ]


def from_impli(store: DataStore, rng: random.Random) -> list[Rated]:
    def read(name: str, rating: float) -> dict[str, dict[str, float]]:
        return {text: {version: rating} for text, version in impli.read(store, name)}

    idioms = read("fig_context_magpie_e", APT)
    misread = read("adversarial_definition_ne_magpie", INAPT)
    both = [Rated(text, idioms[text] | misread[text]) for text in misread if text in idioms]
    literal = [Rated(*entry) for entry in read("lit_context_magpie_ne", INAPT).items()]
    # The manual files are left out: they rewrite WordNet's examples, as MOH-X does.
    verbs = [Rated(*entry) for entry in read("replacement_cc_e", APT).items()]
    return rng.sample(both, 700) + rng.sample(literal, 200) + rng.sample(verbs, 200)


def public_epochs(store: DataStore, epochs: int, seed: int) -> list[list[Rated]]:
    """The graded sets and judgements in every epoch. The larger sources are read once in all."""
    held_out, rng = HeldOut.from_store(store), random.Random(seed)
    repeated = from_graded("train") + from_judgements(store, "train")
    once = from_figqa(store, "train") + from_marked("train", rng)
    once += from_impli(store, rng) + from_substitutes(store, rng)
    rng.shuffle(once)
    return [
        held_out.drop(repeated + once[epoch::epochs], lambda example: example.text)
        for epoch in range(epochs)
    ]


def from_rewrites(split: Split) -> list[Rated]:
    """Model-labelled answers of the proposer, whose faults are subtler than the other sources'."""
    examples = []
    for marked, grades in written.read_graded(split, written.REWRITES):
        words = {word: _RATING_OF_REWRITE[grade] for word, grade in grades.items()}
        examples.append(_substituted(*parse_brackets(marked), words))
    return examples


def second_round(store: DataStore, seed: int) -> list[list[Rated]]:
    """The proposer's answers, with enough of the first round's sources to keep what they taught."""
    held_out, rng = HeldOut.from_store(store), random.Random(seed)
    rewrites, questions = from_rewrites("train"), from_figqa(store, "train")
    rng.shuffle(questions)
    again = from_judgements(store, "train") + from_graded("train")
    epochs = [rewrites + questions[:2500], rewrites + questions[2500:6000] + again]
    return [held_out.drop(epoch, lambda example: example.text) for epoch in epochs]
