"""Run the five systems on 100 metaphors from the UN speeches, and score them on stored labels.

python benchmarks/patterns_judged.py INDEX

The labels are model-labelled. They name each sentence by its id in an index of the speeches.
An answer that they do not cover counts as wrong, so judge again when the models change much.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from plainsay import Interpreter
from plainsay.evaluation.patterns import compare_systems, run_systems, score_outcomes
from plainsay.evaluation.patterns_gold import GoldItem
from plainsay.evaluation.report import Report
from plainsay.patterns.arguments import expressions
from plainsay.patterns.systems import Miner
from plainsay.protocols import Slot
from plainsay.search.engine import Index, open_index
from plainsay.search.tokens import sentence_id

LABELS = Path(__file__).with_name("labels") / "patterns_speeches.jsonl"


def find_sentences(index: Index, ids: set[str]) -> dict[str, str]:
    found, last = {}, max(map(int, ids))
    for sentence in index.sample():
        if (number := sentence_id(sentence)) > last:
            break
        found[str(number)] = sentence
    if missing := ids - found.keys():
        raise SystemExit(f"{index.name} lacks {len(missing)} of the labelled sentences.")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", help="an index of the UN General Debate Corpus")
    address = parser.parse_args().index
    index = open_index(address)
    labels = [json.loads(line) for line in LABELS.read_text("utf-8").splitlines()]
    texts = find_sentences(index, {row["sentence"] for row in labels})
    slots = [Slot(texts[row["sentence"]], row["start"], row["end"], "verb") for row in labels]
    items = [GoldItem(each.pair, (), each) for each in expressions(slots)]
    outcomes = [
        replace(outcome, right=row["right"])
        for outcome, row in zip(
            run_systems(Miner(index), items, Interpreter()), labels, strict=True
        )
    ]
    scores = score_outcomes(outcomes, 0)
    print(Report("UN speeches", "model-labelled", index.name, 0, scores, (slots, labels)))
    print(*compare_systems(outcomes), sep="\n")
    for system in outcomes[0].rankings:
        unjudged = sum(
            not set(outcome.rankings[system][:1]) <= {*row["right"], *row["wrong"]}
            for outcome, row in zip(outcomes, labels, strict=True)
        )
        print(f"{system}: {unjudged} top answers have no label")
    spans = [(slot.text, slot.start, slot.end) for slot in slots]
    answers = Interpreter(corpus=address).paraphrase_many(spans, top=1)
    print(f"Combined: {sum(bool(best.evidence) for [best] in answers)} top answers have evidence")


if __name__ == "__main__":
    main()
