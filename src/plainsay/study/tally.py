"""The counts behind a comparison: how often each document uses each metaphor."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from plainsay.schema import Row
from plainsay.study.marked import Marked, label_of, lemma_in

Counted = Literal["source", "target", "mapping", "lemma", "all"]
# What is counted, such as ("war",), ("war", "health") or ("flood", "verb").
Item = tuple[str, ...]
# All that is counted of a metaphor: its lemma, its kind, and its source and target domain.
Kind = tuple[str, str | None, str | None, str | None]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

ITEM_COLUMNS: dict[Counted, tuple[str, ...]] = {
    "source": ("source_domain",),
    "target": ("target_domain",),
    "mapping": ("source_domain", "target_domain"),
    "lemma": ("lemma", "kind"),
    "all": (),
}
NO_DOMAIN = "(none)"


@dataclass(frozen=True)
class Counts:
    """A sparse table: `document[k]` uses `items[item[k]]` `uses[k]` times. Commonest item first."""

    items: list[Item]
    document: Integers
    item: Integers
    uses: Floats

    def total(self, weights: Floats) -> Floats:
        """For each item, the sum of one weight for each of its cells."""
        return np.bincount(self.item, weights, len(self.items)).astype(float)

    def in_documents(self, kept: NDArray[np.bool]) -> "Counts":
        cells = kept[self.document]
        return Counts(self.items, self.document[cells], self.item[cells], self.uses[cells])

    def only(self, numbers: Sequence[int]) -> "Counts":
        """Just the items at these places, in this order."""
        places = np.full(len(self.items), -1)
        places[list(numbers)] = range(len(numbers))
        cells = places[self.item] >= 0
        items = [self.items[at] for at in numbers]
        return Counts(items, self.document[cells], places[self.item[cells]], self.uses[cells])


def kind_of_mark(mark: Row) -> Kind:
    get = mark.get
    return lemma_in(mark), get("kind"), get("source_domain"), get("target_domain")


def name_of(counted: Counted, item: Item) -> str:
    if counted == "lemma":
        return item[0] if item[1] in ("phrase", "word") else f"{item[0]} ({item[1]})"
    return " → ".join(item) or "all metaphors"


def item_of(counted: Counted, described: Kind) -> Item:
    """The noun "flood" and the verb are two lemmas. A phrase is one, whatever it was called."""
    lemma, kind, source, target = described
    match counted:
        case "source":
            return (source or NO_DOMAIN,)
        case "target":
            return (target or NO_DOMAIN,)
        case "mapping":
            return source or NO_DOMAIN, target or NO_DOMAIN
        case "lemma":
            return lemma, "phrase" if " " in lemma else kind or "word"
    return ()


class Tally:
    """Takes texts one by one, and keeps only their counts.

    Args:
        by: The column whose values are the groups. With none, each file is a group.
        document: The column that says which rows make one document, if that is not their id.
    """

    def __init__(self, by: str | None = None, document: str | None = None) -> None:
        self.by, self.document = by, document
        self.texts = self.metaphors = 0
        self.groups: list[str] = []
        self.has_domains = False
        self._group_numbers: dict[str, int] = {}
        self._documents: dict[tuple[str, str, int], int] = {}
        self._kinds: dict[Kind, int] = {}
        self._words, self._group_of = array("q"), array("q")
        self._cells = array("i"), array("i"), array("i")

    def add(self, marked: Marked) -> str:
        """Returns the text's group. Spellings that differ only in case are one group."""
        label = label_of(marked.value(self.by)) if self.by else marked.source
        group = self._group_numbers.setdefault(label.casefold(), len(self.groups))
        if group == len(self.groups):
            self.groups.append(label)
        if marked.words:
            self.texts += 1
            self._count(marked, group)
        return self.groups[group]

    def _count(self, marked: Marked, group: int) -> None:
        named = label_of(marked.value(self.document)) if self.document else ""
        key = ("", named, group) if named else (marked.source, marked.name, group)
        number = self._documents.setdefault(key, len(self._words))
        if number == len(self._words):
            self._words.append(0)
            self._group_of.append(group)
        self._words[number] += marked.words
        self.metaphors += len(marked.marks)
        found = Counter(map(kind_of_mark, marked.marks))
        kinds = self._kinds
        documents, numbers, uses = self._cells
        documents.extend([number] * len(found))
        numbers.extend([kinds.setdefault(kind, len(kinds)) for kind in found])
        uses.extend(found.values())
        self.has_domains = self.has_domains or any(kind[2] or kind[3] for kind in found)

    @property
    def words(self) -> Floats:
        """Each document's length."""
        return np.array(self._words, float)

    @property
    def group_of(self) -> Integers:
        """Each document's place in `groups`."""
        return np.array(self._group_of, np.int64)

    def counts(self, counted: Counted) -> Counts:
        numbers: dict[Item, int] = {(): 0} if counted == "all" else {}
        named = [numbers.setdefault(item_of(counted, kind), len(numbers)) for kind in self._kinds]
        document, kind, uses = (np.array(each, np.int64) for each in self._cells)
        item, items = np.array(named, np.int64)[kind], list(numbers)
        totals = np.bincount(item, uses, len(items)).tolist()
        order = sorted(range(len(items)), key=lambda at: (-totals[at], items[at]))
        size = max(len(items), 1)
        cells, inverse = np.unique(document * size + np.argsort(order)[item], return_inverse=True)
        summed = np.bincount(inverse, uses).astype(float)
        return Counts([items[at] for at in order], cells // size, cells % size, summed)
