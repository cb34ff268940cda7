"""The counts behind a report: rates by group, and the commonest metaphors."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from plainsay.formats.output.row_result import context
from plainsay.results import Metaphor

_CONTEXTS_KEPT = 3


@dataclass(slots=True)
class Rate:
    texts: int = 0
    words: int = 0
    metaphors: int = 0

    @property
    def per_thousand(self) -> float:
        return 1000 * self.metaphors / self.words if self.words else 0.0

    def add(self, words: int, metaphors: int) -> None:
        self.texts += 1
        self.words += words
        self.metaphors += metaphors


@dataclass(slots=True)
class MetaphorCount:
    """One metaphor in all its inflections. A context is (before, words, after, place)."""

    kind: str
    count: int = 0
    meanings: Counter[str] = field(default_factory=Counter)
    contexts: list[tuple[str, str, str, str]] = field(default_factory=list)


class Tally:
    def __init__(self) -> None:
        self.total = Rate()
        self.groups: dict[str, Rate] = defaultdict(Rate)
        self.entries: dict[str, MetaphorCount] = {}

    def add(self, text: str, metaphors: list[Metaphor], group: str, place: str) -> None:
        words = len(text.split())
        self.total.add(words, len(metaphors))
        self.groups[group].add(words, len(metaphors))
        for metaphor in metaphors:
            entry = self.entries.setdefault(
                metaphor.lemma or metaphor.text.lower(), MetaphorCount(metaphor.kind)
            )
            entry.count += 1
            if metaphor.meaning:
                entry.meanings[metaphor.meaning] += 1
            if len(entry.contexts) < _CONTEXTS_KEPT:
                before, after = context(text, metaphor.start, metaphor.end, reach=42)
                entry.contexts.append((before, metaphor.text, after, place))

    def commonest(self, count: int) -> list[tuple[str, MetaphorCount]]:
        return sorted(self.entries.items(), key=lambda item: -item[1].count)[:count]


def rates_along(text: str, metaphors: list[Metaphor], parts: int) -> dict[str, Rate]:
    """The rate in each of some equal parts of one text."""
    rates = {}
    for part in range(parts):
        start, end = (len(text) * each // parts for each in (part, part + 1))
        inside = sum(start <= metaphor.start < end for metaphor in metaphors)
        label = f"{100 * part // parts}–{100 * (part + 1) // parts}%"
        rates[label] = Rate(1, len(text[start:end].split()), inside)
    return rates
