"""Scoring edits and meanings on samples from real documents, even across the genres.

A sample is drawn from what the shipped models do, so it needs labels of its own. An item with no
label counts against plainsay.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from plainsay.datasets.genres import GENRES, HARMFUL, Document
from plainsay.errors import InputError
from plainsay.evaluation.report import Score, bootstrap
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Explanation, Metaphor

FROM_A_GENRE, _FROM_A_DOCUMENT = 70, 15
_SHOWN_CHARACTERS = 400


class Item(NamedTuple):
    """What plainsay says of a span in a document: a replacement, a meaning, or None."""

    doc: str
    start: int
    end: int
    answer: str | None


Labels = Mapping[Item, str]
Answers = Callable[[Explanation], list[tuple[int, int, str | None]]]


def edits_of(explanation: Explanation) -> list[tuple[int, int, str | None]]:
    return [(edit.start, edit.end, edit.replacement) for edit in explanation.edits]


def meanings_of(explanation: Explanation) -> list[tuple[int, int, str | None]]:
    return [(each.start, each.end, each.meaning) for each in explanation.metaphors]


def draw(
    interpreter: Interpreter,
    documents: Mapping[str, Document],
    answers: Answers,
    seed: int,
    size: int = FROM_A_GENRE,
) -> list[Item]:
    """Up to `size` items from each genre, and 15 from a document, which is read whole."""

    def items(genre: str) -> Iterator[Item]:
        names = sorted(name for name, document in documents.items() if document.genre == genre)
        random.Random(seed).shuffle(names)
        texts = [documents[name].text for name in names]
        # The deep model is too slow to read a whole batch of documents that may not be needed.
        batches = [[text] for text in texts] if interpreter.deep else [texts]
        results = (r for batch in batches for r in interpreter.explain_many(batch, keep_going=True))
        for name, result in zip(names, results, strict=True):
            found = [] if isinstance(result, InputError) else answers(result)
            rng = random.Random(f"{seed} {name}")
            yield from (
                Item(name, *each) for each in rng.sample(found, min(len(found), _FROM_A_DOCUMENT))
            )

    return [item for genre in GENRES for item in islice(items(genre), size)]


class _OnlyAt:
    """A finder that keeps those of an interpreter's marks that overlap the items."""

    def __init__(
        self, interpreter: Interpreter, items: Sequence[Item], documents: Mapping[str, Document]
    ) -> None:
        self._interpreter, self._items = interpreter, defaultdict(list)
        for item in items:
            self._items[documents[item.doc].text].append(item)

    def find(
        self, texts: Sequence[str], all_words: bool, sensitivity: float
    ) -> list[list[Metaphor]]:
        return [
            [
                m
                for m in marks
                if any(m.start < i.end and i.start < m.end for i in self._items[text])
            ]
            for text, marks in zip(texts, self._interpreter.find_many(texts), strict=True)
        ]


def explain_again(
    interpreter: Interpreter, items: Sequence[Item], documents: Mapping[str, Document]
) -> list[Item]:
    """The items with this interpreter's meanings. No other figure is explained, to save time."""
    narrowed = replace(interpreter, finder=_OnlyAt(interpreter, items, documents))
    names = list(dict.fromkeys(item.doc for item in items))
    results = narrowed.explain_many((documents[name].text for name in names), keep_going=True)
    by_name = dict(zip(names, results, strict=True))
    return [
        item._replace(answer=_meaning_at(by_name[item.doc], item.start, item.end)) for item in items
    ]


def as_labels(rows: Sequence[Mapping[str, Any]]) -> Labels:
    return {
        Item(*(row[name] for name in Item._fields)): row["label"] for row in rows if row["label"]
    }


def to_label(item: Item, documents: Mapping[str, Document]) -> dict[str, Any]:
    """A row for a labeller, who fills in `label`."""
    text = documents[item.doc].text
    return item._asdict() | {
        "before": text[max(item.start - _SHOWN_CHARACTERS, 0) : item.start].split("\n\n")[-1],
        "words": text[item.start : item.end],
        "after": text[item.end : item.end + _SHOWN_CHARACTERS].split("\n\n")[0],
        "label": None,
    }


def score_edits(
    items: Sequence[Item], labels: Labels, documents: Mapping[str, Document], seed: int
) -> list[Score]:
    given = [labels.get(item) for item in items]
    harmful = [label is None or label in HARMFUL for label in given]
    return [
        bootstrap("harmful", harmful, seed),
        *(
            bootstrap(label, [each == label for each in given], seed)
            for label in ("right", "idle", *HARMFUL)
        ),
        *_by_genre("harmful", items, harmful, documents, seed),
    ]


def score_meanings(
    items: Sequence[Item], labels: Labels, documents: Mapping[str, Document], seed: int
) -> list[Score]:
    prose = [item for item in items if documents[item.doc].genre != "verse"]
    right = [labels.get(item) == "right" for item in items]
    return [
        bootstrap(
            "marks in prose with a meaning", [item.answer is not None for item in prose], seed
        ),
        bootstrap("right, of those", [labels.get(i) == "right" for i in prose if i.answer], seed),
        *_by_genre("marks rightly explained", items, right, documents, seed),
    ]


def _by_genre(
    name: str,
    items: Sequence[Item],
    values: Sequence[bool],
    documents: Mapping[str, Document],
    seed: int,
) -> Iterator[Score]:
    pairs = list(zip(items, values, strict=True))
    for genre in dict.fromkeys(documents[item.doc].genre for item in items):
        here = [value for item, value in pairs if documents[item.doc].genre == genre]
        yield bootstrap(f"{name}, {genre}", here, seed)


def explain_spans(
    interpreter: Interpreter,
    documents: Mapping[str, Document],
    spans: Mapping[str, tuple[int, int]],
) -> list[Item]:
    """For each document's span, the meaning of the mark that covers most of it, if there is one."""
    items = [Item(name, start, end, None) for name, (start, end) in spans.items()]
    return explain_again(interpreter, items, documents)


def _meaning_at(result: Explanation | InputError, start: int, end: int) -> str | None:
    found = [] if isinstance(result, InputError) else meanings_of(result)
    overlaps = [(min(end, last) - max(start, first), meaning) for first, last, meaning in found]
    shared, meaning = max(overlaps, key=lambda each: each[0], default=(0, None))
    return meaning if shared > 0 else None
