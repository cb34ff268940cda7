"""Score the default edits on sources that neither the finder nor the judge has seen.

    python benchmarks/other_sources.py DATA

An edit with no label in datasets/labels/edits-other counts as harmful.
"""

import sys
from pathlib import Path

from inputs import first_words, speech_rows

from plainsay import Interpreter
from plainsay.datasets.genres import Document, read_labels
from plainsay.datasets.store import DataStore
from plainsay.evaluation import samples
from plainsay.evaluation.report import Report
from plainsay.rows import STAGES

_FROM_A_SOURCE = 130


def documents(data: Path) -> dict[str, Document]:
    """Speeches at the UN, passages of modern novels, film reviews and political comment."""
    store = DataStore(data)
    sources = {
        "government": [first_words([row["text"]], 1000)[0] for row in speech_rows(data, 21)],
        "fiction": [row["text"] for row in store.json_rows("narratives/meanings.jsonl.xz")],
        "informal": [row["text"] for row in store.json_rows("reviews/reviews.jsonl.xz")],
        "news": [row["text"] for row in store.json_rows("lcc/domains.jsonl.xz")],
    }
    return {
        f"other-{genre}-{number}": Document(genre, "test", text)
        for genre, texts in sources.items()
        for number, text in enumerate(dict.fromkeys(texts))
    }


def sample(interpreter: Interpreter, texts: dict[str, Document]) -> list[samples.Item]:
    return samples.draw(interpreter, texts, samples.edits_of, 0, _FROM_A_SOURCE)


def main(data: Path) -> None:
    interpreter, texts = Interpreter(), documents(data)
    items, labels = sample(interpreter, texts), samples.as_labels(read_labels("edits-other"))
    models = ", ".join(interpreter.versions(*STAGES["rewrite"]).values())
    print(
        Report(
            "other sources", "all", models, 0, samples.score_edits(items, labels, texts, 0), items
        )
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
