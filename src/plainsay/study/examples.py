"""A random sample of concordance lines for each figure in a report."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from plainsay.formats.output.row_result import context
from plainsay.schema import Row
from plainsay.study.marked import Marked
from plainsay.study.tally import Counted, Item, item_of, kind_of_mark

MOST_GROUPS_SHOWN = 6
_LINES: dict[Counted, int] = {"source": 10, "target": 10, "mapping": 5, "lemma": 3}
_LINES_A_GROUP = 5
# This bounds memory. A lemma that is first met after so many others is too rare to be shown.
_MOST_KEYS = 30_000
_WIDTH = 60


class Line(NamedTuple):
    number: int
    left: str
    metaphor: str
    right: str
    document: str
    group: str


@dataclass(slots=True)
class _Reservoir:
    seen: int = 0
    lines: list[Line] = field(default_factory=list)


class Examples:
    """Keeps lines for each lemma, each mapping, and each of what is `counted`, by group."""

    def __init__(self, counted: Counted) -> None:
        self._counted = counted
        self._families = [each for each in _LINES if each in (counted, "mapping", "lemma")]
        self._kept: dict[tuple[Counted, Item, str | None], _Reservoir] = {}
        self._groups: set[str] = set()
        self._random = random.Random(0).random
        self._number = 0
        self.meanings: dict[Item, Counter[str]] = defaultdict(Counter)

    def add(self, marked: Marked, group: str) -> None:
        self._groups.add(group)
        is_one_of_few = len(self._groups) <= MOST_GROUPS_SHOWN + 1  # One may be the blank.
        for mark in marked.marks:
            self._number += 1
            kind = kind_of_mark(mark)
            for family in self._families:
                item = item_of(family, kind)
                self._offer((family, item, None), _LINES[family], marked, mark, group)
                if is_one_of_few and family == self._counted:
                    self._offer((family, item, group), _LINES_A_GROUP, marked, mark, group)
            if meaning := mark.get("meaning"):
                self.meanings[item_of("lemma", kind)][meaning] += 1

    def _offer(
        self,
        key: tuple[Counted, Item, str | None],
        most: int,
        marked: Marked,
        mark: Row,
        group: str,
    ) -> None:
        if (kept := self._kept.get(key)) is None:
            if key[0] == "lemma" and len(self._kept) >= _MOST_KEYS:
                return
            kept = self._kept[key] = _Reservoir()
        kept.seen += 1
        place = kept.seen - 1 if kept.seen <= most else int(self._random() * kept.seen)
        if place < most:
            left, right = context(marked.text, mark["start"], mark["end"], _WIDTH)
            line = Line(self._number, left, mark["text"], right, marked.name, group)
            kept.lines[place : place + 1] = [line]

    def lines(self, family: Counted, item: Item) -> list[Line]:
        """Some from each group if the groups are few, and otherwise from all together."""
        groups: list[str | None] = [None]
        if family == self._counted and 1 < len(self._groups) <= MOST_GROUPS_SHOWN + 1:
            groups = [*sorted(self._groups)]
        kept = (self._kept.get((family, item, group), _Reservoir()) for group in groups)
        return [line for each in kept for line in sorted(each.lines)]
