"""Learn the ready-made table of selectional preferences, and write it into the source tree.

python benchmarks/patterns_preferences.py INDEX --data DIR

It parses every other training document of the nine genres, and a sample of the UN speeches.
"""

import argparse
import gzip
from itertools import chain
from pathlib import Path

from plainsay.datasets.genres import read_documents
from plainsay.datasets.store import DataStore
from plainsay.patterns.learning import SAMPLE_WORDS, count_contexts, learn_preferences, take_words
from plainsay.search.engine import open_index
from plainsay.search.tokens import sentences_of

TABLE = Path(__file__).parents[1] / "src/plainsay/patterns/preferences.json.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", help="an index of the UN General Debate Corpus")
    parser.add_argument("--data", type=Path, required=True, help="a folder that holds genres/")
    options = parser.parse_args()
    documents = read_documents(DataStore(options.data)).values()
    texts = [each.text for each in documents if each.split == "train"][::2]
    speeches = take_words(open_index(options.index).sample(), SAMPLE_WORDS)
    preferences = learn_preferences(count_contexts(chain(speeches, *map(sentences_of, texts))))
    TABLE.write_bytes(gzip.compress(preferences.to_json().encode(), mtime=0))


if __name__ == "__main__":
    main()
