"""Scores from model-labelled samples of plainsay's own output.

    python benchmarks/labelled.py --data DIR

The labels in labels/ name a speech by its id and a span by its offsets. A sampled answer that
has no label, as after a change of model, is printed with its context so that it can be labelled.
"""

import json
import random
from pathlib import Path

import click
from inputs import speech_rows

from plainsay import Interpreter
from plainsay.evaluation.report import Report, bootstrap
from plainsay.models.manifest import STAGES
from plainsay.text.words import plain

LABELS = Path(__file__).with_name("labels")
_PASSAGE = 4000, 6000


def passages(data: Path, fiftieth: int) -> dict[str, str]:
    """The middle of 100 random speeches. Offsets count from the start of the speech."""
    rows = speech_rows(data, fiftieth)
    chosen = random.Random(0).sample([row for row in rows if len(row["text"]) > 8000], 100)
    texts = {}
    for row in chosen:
        start, end = (row["text"].find(". ", at) + 1 for at in _PASSAGE)
        texts[row["id"]] = " " * start + row["text"][start:end]
    return texts


def report(name: str, sample: list[tuple[dict, str]], measures: dict[str, set[str]]) -> None:
    path = LABELS / f"{name}.jsonl"
    rows = map(json.loads, path.read_text("utf-8").splitlines()) if path.exists() else ()
    labels = {
        json.dumps({k: v for k, v in row.items() if k != "label"}): row["label"] for row in rows
    }
    found = [labels.get(json.dumps(key)) for key, _ in sample]
    for (key, text), label in zip(sample, found, strict=True):
        if label is None:
            start, end = key["start"], key["end"]
            shown = f"{text[max(start - 90, 0) : start]}[{text[start:end]}]{text[end : end + 70]}"
            print("unlabelled", json.dumps(key), plain(shown), sep="\t")
    scores = [
        bootstrap(f"{name}: {measure}", [each in wanted for each in found if each], 0)
        for measure, wanted in measures.items()
    ]
    models = ", ".join(Interpreter().versions(*STAGES).values())
    print(Report(name, "model-labelled", models, 0, scores, (sample, found)))


@click.command(help=__doc__)
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))
def main(data):
    interpreter, rng = Interpreter(), random.Random(0)
    speeches = passages(data, 33)
    lines = (LABELS / "everyday.txt").read_text("utf-8").splitlines()
    everyday = {f"everyday {number}": line for number, line in enumerate(lines, 1)}

    marks = [
        ({"source": source, "start": m.start, "end": m.end, "words": m.text}, text)
        for (source, text), found in zip(
            speeches.items(), interpreter.find_many(speeches.values()), strict=True
        )
        for m in found
    ]
    report("marks", rng.sample(marks, 200), {"worth explaining": {"yes"}})

    def edits(texts: dict[str, str]) -> list[tuple[dict, str]]:
        return [
            ({"source": source, "start": e.start, "end": e.end, "new": e.replacement}, result.text)
            for source, result in zip(texts, interpreter.explain_many(texts.values()), strict=True)
            for e in result.edits
        ]

    sample = rng.sample(edits(passages(data, 34)), 120) + rng.sample(edits(everyday), 80)
    report("rewrites", sample, {"good": {"good"}, "reversed": {"reversed"}})


if __name__ == "__main__":
    main()
