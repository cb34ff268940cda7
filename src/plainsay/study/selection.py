"""Which texts and metaphors a study takes: its topic, and its conditions on columns."""

import operator
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from plainsay.domains import TARGET_DOMAINS
from plainsay.errors import InputError
from plainsay.schema import Row
from plainsay.study.corpus import Corpus
from plainsay.study.marked import Marked, label_of, lemma_in
from plainsay.study.scales import positions_of
from plainsay.text.inflection import TAGS, forms, lemmas
from plainsay.text.names import find_column
from plainsay.text.sentences import split_sentences

MARK_COLUMNS = (
    *("metaphor", "lemma", "kind", "source_domain", "target_domain"),
    *("novelty", "score", "meaning", "note"),
)
NO_DOMAINS = (
    "These metaphors have no domains. Leave out --no-domains to have them named, or count by "
    "lemma, which needs none."
)
_CONDITION = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|==?|<|>)\s*(.*?)\s*", re.DOTALL)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def mark_value(mark: Row, column: str) -> Any:
    """One of the `MARK_COLUMNS`."""
    if column == "lemma":
        return lemma_in(mark)
    return " ".join(mark["text"].split()) if column == "metaphor" else mark.get(column)


@dataclass(frozen=True)
class Condition:
    """Such as `year>=1990` or `kind!=term`. After = and !=, commas divide alternatives."""

    column: str
    sign: str
    value: str
    alternatives: frozenset[str]

    @classmethod
    def parse(cls, written: str) -> "Condition":
        if not (parts := _CONDITION.fullmatch(written)):
            raise InputError(
                f"Write a condition like party=Green or 'year>=1990', not {written!r}."
            )
        column, sign, value = parts.groups()
        if sign in _ORDERS and not positions_of([value]):
            raise InputError(f"In {written!r}, {sign} needs a number or a date such as 1990-01-31.")
        alternatives = frozenset(label_of(each).casefold() for each in [value, *value.split(",")])
        return cls(find_column(MARK_COLUMNS, column) or column, sign, value, alternatives)

    def holds(self, cell: Any) -> bool:
        label = label_of(cell)
        if self.sign not in _ORDERS:
            return (label.casefold() in self.alternatives) == (self.sign != "!=")
        own, bound = positions_of([label]), positions_of([self.value])
        if not own:
            return False
        position = own[label]
        if re.fullmatch(r"\d{4}", self.value) and not re.fullmatch(r"[\d.]+", label):
            position //= 1  # A date is compared with a year by its own year.
        return bool(_ORDERS[self.sign](position, bound[self.value]))

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {self.value}"


class Selection:
    """Narrows a corpus.

    Args:
        topic: A target domain's name keeps the metaphors about it. Anything else is words or
            phrases with commas between them, and keeps the sentences that hold one. A metaphor
            need match only one of several topics.
        where: Conditions that must all hold, such as "year>=1990" or "source_domain=war,sport".
    """

    def __init__(self, topic: str | Iterable[str] = (), where: str | Iterable[str] = ()) -> None:
        topics = [" ".join(each.lower().split()) for each in listed(topic)]
        self.targets = [each for each in topics if each in TARGET_DOMAINS]
        own = [each for each in topics if each not in TARGET_DOMAINS]
        self.words = [word.strip() for each in own for word in each.split(",") if word.strip(" *")]
        if own and not self.words:
            raise InputError("A topic is a target domain, or words with commas between them.")
        self._pattern = re.compile(rf"\b(?:{'|'.join(map(_pattern, self.words))})(?!\w)", re.I)
        self.conditions = [Condition.parse(each) for each in listed(where)]
        self._on_marks = [each for each in self.conditions if each.column in MARK_COLUMNS]
        self._on_texts = [each for each in self.conditions if each.column not in MARK_COLUMNS]

    def read(
        self, corpus: Corpus, columns: Iterable[str | None] = (), domains: bool = True
    ) -> Iterator[Marked]:
        """The texts that are kept, each with the marks that are.

        Args:
            corpus: All the texts.
            columns: Columns that they must have.
            domains: The study shows domains, so marks that lack them are to be given some.
        """
        needed = [*filter(None, columns), *(each.column for each in self._on_texts)]
        lacks_domains = self.targets or any("domain" in each.column for each in self._on_marks)
        has_marks, domains = False, domains or bool(lacks_domains)
        for marked in corpus.texts(needed, self._wants):
            marked = corpus.with_domains(marked) if domains else marked
            has_marks |= bool(marked.marks)
            if lacks_domains and any(_has_domain(mark) for mark in marked.marks):
                lacks_domains = False
            yield self._narrow(marked)
        if has_marks and lacks_domains:
            raise InputError(NO_DOMAINS)

    def _wants(self, marked: Marked) -> bool:
        if self.words and not self.targets and not self._pattern.search(marked.text):
            return False
        return all(each.holds(marked.value(each.column)) for each in self._on_texts)

    def _narrow(self, marked: Marked) -> Marked:
        marks, words = marked.marks, marked.words
        if self.words or self.targets:
            edges = self._edges(marked.text) if self.words else []
            marks = [
                mark
                for mark in marks
                if mark.get("target_domain") in self.targets
                or bisect_right(edges, mark["start"]) % 2
            ]
            if not self.targets:
                spans = zip(edges[::2], edges[1::2], strict=True)
                words = sum(len(marked.text[start:end].split()) for start, end in spans)
        for each in self._on_marks:
            marks = [mark for mark in marks if each.holds(mark_value(mark, each.column))]
        return replace(marked, marks=marks, words=words)

    def _edges(self, text: str) -> list[int]:
        """The start and end of each sentence on the topic, in one list."""
        spans = split_sentences(text)
        return [edge for span in spans if self._pattern.search(text, *span) for edge in span]


def listed(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _has_domain(mark: Row) -> bool:
    return bool(mark.get("source_domain") or mark.get("target_domain"))


def _pattern(phrase: str) -> str:
    """Each word in any inflection. A star stands for any ending."""
    parts = []
    for word in re.split(r"[\s-]+", phrase):
        if word.endswith("*"):
            parts.append(re.escape(word.rstrip("*")) + r"\w*")
            continue
        bases = lemmas(word) or {"NOUN": (word,)}
        spellings = {
            form
            for upos, found in bases.items()
            for tag in TAGS.get(upos, ())
            for form in forms(found[0], tag)
        }
        parts.append(f"(?:{'|'.join(map(re.escape, sorted({word, *spellings})))})")
    return r"[\s-]+".join(parts)
