"""Verb-noun pairs with their right paraphrases: from MUNCH, or from a user's table."""

import re
from dataclasses import dataclass
from pathlib import Path

from plainsay.datasets import munch
from plainsay.datasets.store import DataStore, Split
from plainsay.errors import InputError
from plainsay.formats.tables.columns import TableRow
from plainsay.formats.tables.scanning import read_table
from plainsay.patterns.arguments import Expression, expressions
from plainsay.patterns.pairs import Pair, verb_lemma
from plainsay.pipeline.context import slot_at
from plainsay.protocols import Slot
from plainsay.rows import Task, read_question
from plainsay.text.checks import check_span
from plainsay.text.names import is_blank

_ANSWERS = ("answers", "paraphrases", "gold")


@dataclass(frozen=True)
class GoldItem:
    """`answers` are inflected as the sentence needs. A bare pair has no `expression`."""

    pair: Pair
    answers: tuple[str, ...]
    expression: Expression | None = None

    def inflect(self, verb: str) -> str:
        return self.expression.inflect(verb) if self.expression else verb


def munch_items(store: DataStore, split: Split) -> list[GoldItem]:
    """The items whose marked word is a verb with a noun for its subject or object."""
    items = munch.read(store, split)
    found = expressions([Slot(item.text, item.start, item.end, "verb") for item in items])
    return [
        GoldItem(expression.pair, item.answers, expression)
        for item, expression in zip(items, found, strict=True)
        if expression
    ]


def read_gold(path: Path) -> list[GoldItem]:
    """Each row has `answers`, and either `verb`, `noun` and `relation` or a marked `text`."""
    items = []
    for row in read_table(path, [_ANSWERS, ("verb", "text")]):
        try:
            items.append(_item(row))
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from error
    if not items:
        raise InputError(f"{path} has no rows.")
    return items


def _item(row: TableRow) -> GoldItem:
    cell = row[_ANSWERS] or ""
    listed = map(str, cell) if isinstance(cell, list) else re.split(r"[;,|\n]", str(cell))
    answers = [answer.strip() for answer in listed if answer.strip()]
    if not answers:
        raise InputError("List the answers, with ; between them.")
    # An answer may be written in any form, so "found" is read both as itself and as "find".
    verbs = dict.fromkeys(verb_lemma(answer, tag) for answer in answers for tag in ("VB", "VBD"))
    if not is_blank(row.get("verb")):
        verb, noun, relation = (str(row.get(name) or "") for name in ("verb", "noun", "relation"))
        return GoldItem(Pair.of(verb, noun, relation.strip() or "object"), tuple(verbs))
    span = read_question(Task("paraphrase"), row.fields)
    if isinstance(span, InputError):
        raise span
    [expression] = expressions([slot_at(*check_span(span))])
    if expression is None:
        raise InputError("Found no marked verb with a noun. Fill in verb, noun and relation.")
    return GoldItem(expression.pair, tuple(map(expression.inflect, verbs)), expression)
