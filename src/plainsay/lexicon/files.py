"""Reading the tables in `data/`: one entry a line, with `|` between fields."""

import gzip
from pathlib import Path

UPOS = {"v": "VERB", "n": "NOUN", "a": "ADJ", "r": "ADV", "x": "PREDICATE"}


def read_lines(name: str) -> list[str]:
    content = (Path(__file__).parent / "data" / name).read_bytes()
    return (gzip.decompress(content) if name.endswith(".gz") else content).decode().splitlines()


def read_rows(name: str, splits: int = -1) -> list[list[str]]:
    return [line.split("|", splits) for line in read_lines(name) if line]
