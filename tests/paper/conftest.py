"""A toy language in which a candidate is a paraphrase exactly when its adjective is a good one."""

import numpy as np
import pytest

from plainsay.datasets.ratings import RatedSet
from plainsay.grade.paper.vectors import read_word2vec

NOUNS = [
    "job",
    "car",
    "house",
    "meal",
    "film",
    "trip",
    "book",
    "town",
    "song",
    "game",
    "day",
    "pet",
]
ADJECTIVES = {"great": 4.0, "nice": 3.0, "dull": 2.0, "awful": 1.0}


@pytest.fixture(scope="session")
def toy_sets():
    return [
        RatedSet(
            f"The {noun} was a dream",
            tuple(f"The {noun} was {adjective}" for adjective in ADJECTIVES),
            tuple(ADJECTIVES.values()),
        )
        for noun in NOUNS
    ]


@pytest.fixture(scope="session")
def vectors_file(tmp_path_factory):
    words = ["the", "was", "dream", "unused", *NOUNS, *ADJECTIVES]
    table = np.random.default_rng(0).normal(size=(len(words), 300))
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(words, table, strict=True)]
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("\n".join([f"{len(words)} 300", *lines]) + "\n")
    return path


@pytest.fixture(scope="session")
def vectors(vectors_file):
    return read_word2vec(vectors_file)


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory, toy_sets):
    """A --data folder that holds the toy sets in place of the paper's corpus."""
    blocks = [
        "\n".join(
            [s.metaphor, *(f" {c}#{g:g}" for c, g in zip(s.candidates, s.grades, strict=True))]
        )
        for s in toy_sets
    ]
    folder = tmp_path_factory.mktemp("data")
    (folder / "bizzoni-lappin").mkdir()
    (folder / "bizzoni-lappin/metaphor_paraphrase_corpus.txt").write_text("\n\n".join(blocks))
    return folder
