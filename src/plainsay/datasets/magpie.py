"""MAGPIE (Haagsma, Bos and Nissim 2020): idioms used figuratively and literally."""

from typing import NamedTuple

from plainsay.datasets.store import DataStore, Split


class IdiomUse(NamedTuple):
    """`keywords` are the spans of the idiom's main words. No idiom is in two splits."""

    text: str
    idiom: str
    figurative: bool
    keywords: list[tuple[int, int]]


def read(store: DataStore, split: Split) -> list[IdiomUse]:
    return [
        IdiomUse(row["text"], row["idiom"], row["figurative"], sorted(map(tuple, row["keywords"])))
        for row in store.json_rows("magpie/idioms.jsonl.xz")
        if row["split"] == split and row["keywords"]
    ]
