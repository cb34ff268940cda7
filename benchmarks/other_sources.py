"""Score the default edits on nine genres from sources that no default model has seen.

    python benchmarks/other_sources.py NLTK_DATA DJANGO

NLTK_DATA is the folder of conda-forge's nltk_data 2022.05.27, and DJANGO is the unpacked source
distribution of Django 5.2. An edit with no label in datasets/labels/edits-other counts as harmful.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from plainsay import Interpreter
from plainsay.datasets.genres import Document, read_labels
from plainsay.evaluation import samples
from plainsay.evaluation.report import Report
from plainsay.formats.reading import read_document
from plainsay.formats.sources import Source
from plainsay.rows import STAGES

_FROM_A_GENRE, _DOCUMENTS_A_GENRE, _WORDS_A_DOCUMENT = 60, 120, 600


def documents(nltk_data: Path, django: Path) -> dict[str, Document]:
    def read(*patterns: str) -> list[str]:
        paths = [path for each in patterns for path in sorted((nltk_data / "corpora").glob(each))]
        return [path.read_text("latin-1") for path in paths]

    def by_line(*patterns: str) -> list[str]:
        return [text.replace("\n", "\n\n") for text in read(*patterns)]

    manual = [
        Source.upload("page.rst", p.read_bytes()) for p in sorted(django.glob("docs/topics/*.txt"))
    ]
    sources = {
        "business": [re.sub(r"\n {4,}", "\n\n", text) for text in read("reuters/test/*")],
        "fiction": read("gutenberg/austen-p*", "gutenberg/chesterton-b*", "gutenberg/melville*"),
        "government": by_line("state_union/19[4-7]*"),
        "health": [re.sub(r"<[^>]*>", "", text) for text in read("pil/*.sgml")],
        "informal": by_line("webtext/overheard.txt", "webtext/wine.txt"),
        "news": by_line("abc/rural.txt"),
        "science": by_line("abc/science.txt"),
        "software": [read_document(page).text for page in manual],
        "verse": read("gutenberg/blake*", "gutenberg/milton*"),
    }
    chosen = {}
    for genre, texts in sources.items():
        parts = [part for text in texts for part in _parts(text)]
        random.Random(0).shuffle(parts)
        for number, part in enumerate(parts[:_DOCUMENTS_A_GENRE]):
            chosen[f"other-{genre}-{number}"] = Document(genre, "test", part)
    return chosen


def _parts(text: str) -> Iterator[str]:
    """Runs of whole paragraphs. What is too short to be a document is left out."""
    part = ""
    for paragraph in re.split(r"\n\s*\n", text):
        part += paragraph + "\n\n"
        if len(part.split()) >= _WORDS_A_DOCUMENT:
            yield part
            part = ""
    if len(part.split()) >= _WORDS_A_DOCUMENT / 3:
        yield part


def sample(interpreter: Interpreter, texts: dict[str, Document]) -> list[samples.Item]:
    return samples.draw(interpreter, texts, samples.edits_of, 0, _FROM_A_GENRE)


def main(nltk_data: Path, django: Path) -> None:
    interpreter, texts = Interpreter(), documents(nltk_data, django)
    items, labels = sample(interpreter, texts), samples.as_labels(read_labels("edits-other"))
    models = ", ".join(interpreter.versions(*STAGES["rewrite"]).values())
    scores = samples.score_edits(items, labels, texts, 0)
    print(Report("other sources", "all", models, 0, scores, items))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
