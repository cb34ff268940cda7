"""Step 4: Resnik's selectional preferences (equations 7 and 8), as a measure of literalness."""

import gzip
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

from plainsay.errors import InputError
from plainsay.patterns.pairs import RELATIONS, Relation

_FORMAT = 1
# Equation 8 gives a verb that was seen once the highest association there is.
FEWEST_USES = 10
_PRIOR_WEIGHT = 20


class Preferences:
    """`counts[relation][verb][class]` is how often the verb took a noun of that class."""

    def __init__(
        self,
        classes: Mapping[str, int],
        counts: Mapping[str, Mapping[str, Counter[int]]],
        similar: Mapping[str, list[str]],
    ) -> None:
        self.classes, self.counts, self.similar = classes, counts, similar
        self._priors: dict[Relation, dict[int, float]] = {}
        self._uses: Counter[str] = Counter()
        for relation in RELATIONS:
            totals: Counter[int] = Counter()
            for verb, seen in counts[relation].items():
                totals.update(seen)
                self._uses[verb] += seen.total()
            self._priors[relation] = _shares(totals)

    def uses(self, verb: str) -> int:
        """How often the verb was seen with a subject or an object."""
        return self._uses[verb]

    def strength(self, verb: str, relation: Relation) -> float:
        """Equation 7: how far the verb's noun classes diverge from those of all verbs."""
        return sum(self._divergences(verb, relation).values())

    def association(self, verb: str, relation: Relation, noun_class: int | None) -> float:
        """Equation 8: the class's share of that divergence. 0 where too little is known."""
        strength = self.strength(verb, relation)
        if noun_class is None or strength <= 0:
            return 0.0
        return self._divergences(verb, relation).get(noun_class, 0.0) / strength

    def likeness(self, first: str, second: str) -> float:
        """How far two verbs take the same classes of noun, from 0 to 1: the overlap of shares."""
        overlap = 0.0
        for verbs in self.counts.values():
            ours, theirs = verbs.get(first, Counter()), verbs.get(second, Counter())
            overlap += sum(math.sqrt(count * theirs[each]) for each, count in ours.items())
        return overlap and overlap / math.sqrt(self.uses(first) * self.uses(second))

    def class_of(self, noun: str, relation: Relation, verbs: Iterable[str]) -> int | None:
        """A noun that the table lacks gets the class that best explains the `verbs` found with it.

        That is naive Bayes. None if the table knows none of the verbs either.
        """
        if (known := self.classes.get(noun.split()[-1])) is not None:
            return known
        seen = [self.counts[relation][verb] for verb in verbs if verb in self.counts[relation]]
        prior = self._priors[relation]

        def fit(noun_class: int) -> float:
            expected = _PRIOR_WEIGHT * prior[noun_class]
            lifts = (math.log1p(counts[noun_class] / expected) for counts in seen)
            return math.log(prior[noun_class]) + sum(lifts)

        return max(sorted(prior), key=fit) if seen else None

    def _divergences(self, verb: str, relation: Relation) -> dict[int, float]:
        seen = self.counts[relation].get(verb, Counter())
        if seen.total() < FEWEST_USES:
            return {}
        prior = self._priors[relation]
        return {each: p * math.log(p / prior[each]) for each, p in _shares(seen).items()}

    def to_json(self) -> str:
        table = {"classes": self.classes, "counts": self.counts, "similar": self.similar}
        return json.dumps({"format": _FORMAT, **table}, separators=(",", ":"), sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> "Preferences":
        try:
            table = json.loads(text)
            if table["format"] != _FORMAT:
                raise ValueError("another version of plainsay made them")
            counts = {
                relation: {
                    verb: Counter({int(each): count for each, count in seen.items()})
                    for verb, seen in verbs.items()
                }
                for relation, verbs in table["counts"].items()
            }
            return cls(table["classes"], counts, table["similar"])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"Cannot read the index's preferences ({error}). Run `plainsay corpus learn`."
            ) from error


def _shares(counts: Counter[int]) -> dict[int, float]:
    total = counts.total()
    return {each: count / total for each, count in sorted(counts.items())}


@cache
def ready_made() -> Preferences:
    """The table for web search and tiny corpora, learned from ten kinds of text."""
    packed = files(__package__).joinpath("preferences.json.gz").read_bytes()
    return Preferences.from_json(gzip.decompress(packed).decode())
