"""IMPLI (Stowe et al. 2022): figurative sentences with right and wrong literal versions."""

from plainsay.datasets.store import DataStore


def read(store: DataStore, name: str) -> list[tuple[str, str]]:
    """The (sentence, version) pairs of one file, such as "manual_e"."""
    lines = store.path(f"impli/{name}.tsv").read_text("utf-8").split("\n")
    rows = [line.split("\t") for line in lines]
    return [(row[0].strip(), row[1].strip()) for row in rows if len(row) > 1]
