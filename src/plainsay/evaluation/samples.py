"""Scoring edits and meanings on samples from real documents, even across the genres.

A sample is drawn from what the shipped models do, so it needs labels of its own. An item with no
label counts against plainsay.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from plainsay.datasets.genres import GENRES, HARMFUL, Document
from plainsay.errors import InputError
from plainsay.evaluation.report import Score, bootstrap
from plainsay.pipeline.interpreter import Interpreter
from plainsay.results import Explanation

_FROM_A_GENRE, _FROM_A_DOCUMENT = 50, 6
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
    interpreter: Interpreter, documents: Mapping[str, Document], answers: Answers, seed: int
) -> list[Item]:
    """Up to 50 items from each genre, and 6 from a document, which is read whole."""

    def items(genre: str) -> Iterator[Item]:
        names = sorted(name for name, document in documents.items() if document.genre == genre)
        random.Random(seed).shuffle(names)
        results = interpreter.explain_many(
            (documents[name].text for name in names), keep_going=True
        )
        for name, result in zip(names, results, strict=True):
            found = [] if isinstance(result, InputError) else answers(result)
            rng = random.Random(f"{seed} {name}")
            yield from (
                Item(name, *each) for each in rng.sample(found, min(len(found), _FROM_A_DOCUMENT))
            )

    return [item for genre in GENRES for item in islice(items(genre), _FROM_A_GENRE)]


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
    items = []
    results = interpreter.explain_many((documents[name].text for name in spans), keep_going=True)
    for (name, (start, end)), result in zip(spans.items(), results, strict=True):
        found = [] if isinstance(result, InputError) else meanings_of(result)
        overlaps = [(min(end, last) - max(start, first), meaning) for first, last, meaning in found]
        shared, meaning = max(overlaps, key=lambda each: each[0], default=(0, None))
        items.append(Item(name, start, end, meaning if shared > 0 else None))
    return items
