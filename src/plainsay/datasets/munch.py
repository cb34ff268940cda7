"""MUNCH (Tong et al. 2024): literal substitutes for metaphors, and judgements of substitutes."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from plainsay.datasets.store import DataStore, Split

_BOLD = re.compile(r"</?b>")


@dataclass(frozen=True)
class Item:
    """`answers` are as published: a hyphen may stand for the space in a phrase."""

    text: str
    start: int
    end: int
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Judgement:
    """A sentence and two rewordings of it, each apt or not."""

    text: str
    options: tuple[str, str]
    apt: tuple[bool, bool]


@cache
def documents(split: Split) -> frozenset[str]:
    splits = json.loads(files(__package__).joinpath("munch_splits.json").read_text("utf-8"))
    return frozenset(splits[split])


def _rows(store: DataStore, split: Split) -> list[dict[str, str]]:
    rows = store.rows("munch/for_generation.csv")
    return [row for row in rows if row["sid"].rsplit("-", 1)[0] in documents(split)]


def read(store: DataStore, split: Split) -> list[Item]:
    items = []
    for row in _rows(store, split):
        before, target, after = _BOLD.split(row["s0"])
        span = len(before), len(before) + len(target)
        items.append(Item(before + target + after, *span, tuple(row["human_ans"].split())))
    return items


def read_judgements(store: DataStore, split: Split) -> list[Judgement]:
    wanted = {row["idx"] for row in _rows(store, split)}
    return [
        Judgement(
            _BOLD.sub("", row["s0"]),
            (_BOLD.sub("", row["s1"]), _BOLD.sub("", row["s2"])),
            (row["s1_label"] == "apt", row["s2_label"] == "apt"),
        )
        for row in store.rows("munch/for_judgement.csv")
        if row["s0_idx"] in wanted
    ]
