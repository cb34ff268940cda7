"""MOH-X (Mohammad et al. 2016): one verb a sentence, metaphorical or literal. For testing only."""

from dataclasses import dataclass

from plainsay.datasets.store import DataStore


@dataclass(frozen=True)
class MarkedVerb:
    text: str
    start: int
    metaphorical: bool


def read(store: DataStore) -> list[MarkedVerb]:
    verbs = []
    for row in store.rows("moh-x/MOH-X_formatted_svo_cleaned.csv"):
        tokens = row["sentence"].split()
        start = sum(len(token) + 1 for token in tokens[: int(row["verb_idx"])])
        verbs.append(MarkedVerb(" ".join(tokens), start, row["label"] == "1"))
    return verbs
