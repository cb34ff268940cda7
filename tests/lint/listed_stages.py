"""The real pipeline, with stages that go by a short list. Run it as the command line."""

import re
from typing import ClassVar

from plainsay import Grade, Interpreter, Metaphor, Paraphrase

LISTED = {
    "skyrocketed": ("verb", "skyrocket"),
    "plummeted": ("verb", "plummet"),
    "hurdle": ("noun", "hurdle"),
    "ironed out": ("phrasal verb", "iron out"),
    "zorped": ("verb", "zorp"),
}
PLAIN = {"skyrocketed": "rose fast", "plummeted": "fell fast", "hurdle": "obstacle"}


class Finder:
    read: ClassVar[list[str]] = []

    def find(self, texts, all_words, sensitivity):
        self.read.extend(filter(None, texts))
        return [list(_marks(text)) if sensitivity else [] for text in texts]


def _marks(text):
    for found in re.finditer("|".join(LISTED).replace(" ", r"\s+"), text):
        kind, lemma = LISTED[" ".join(found[0].split())]
        yield Metaphor(*found.span(), found[0], 0.9, 0, kind, lemma=lemma)


class Proposer:
    def propose(self, slots, top):
        return [[Paraphrase(PLAIN[s.target], 1)] if s.target in PLAIN else [] for s in slots]


class Grader:
    def grade(self, pairs):
        return [Grade(candidate, 4, True) for _, candidate in pairs]


class Judge:
    def meanings(self, asked):
        return [[1 - 0.1 * rank for rank in range(len(glosses))] for _, glosses in asked]

    def edits(self, asked):
        return [0.99] * len(asked)


def build(**options):
    stages = {"finder": Finder(), "proposer": Proposer(), "grader": Grader(), "judge": Judge()}
    return Interpreter(**stages | options)


if __name__ == "__main__":
    import plainsay.pipeline.interpreter
    from plainsay.cli.main import main

    plainsay.pipeline.interpreter.Interpreter = build
    main()
