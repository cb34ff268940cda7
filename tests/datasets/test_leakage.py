import re
from pathlib import Path

import pytest

from plainsay.datasets import written
from plainsay.datasets.leakage import HeldOut, own_samples
from plainsay.text.sentences import split_sentences

ROOT = Path(__file__).parents[2]
LONG = "After the long winter the old harbour town slowly shook off its debts and opened new shops."
HELD_OUT = HeldOut(["He torched my proposal.", "Her inbox is a leaking bucket.", "Oh no!", LONG])


@pytest.mark.parametrize(
    "text",
    [
        "he TORCHED my proposal",
        "I am torching their proposals.",
        "The board torched his proposal.",
        "His inbox was n't like a leaking bucket .",
        "Every Monday morning my inbox is a leaking bucket, says the weary clerk.",
        "It rained all week in Leeds. She torched the proposal. Nobody came to lunch.",
        "The old harbour town slowly shook off its debts.",
        "Oh, no.",
    ],
)
def test_a_near_copy_is_dropped(text):
    assert HELD_OUT.drop([text], str) == []


@pytest.mark.parametrize(
    "text",
    ["He torched the barn.", "Her memory is a leaking tap.", "Oh yes!", "The old town slept.", ""],
)
def test_a_sentence_that_only_shares_a_figure_or_a_topic_is_kept(text):
    assert HELD_OUT.drop([text], str) == [text]


def test_the_own_examples_hold_no_copy_of_a_scored_sentence_or_a_demo():
    readme = (ROOT / "README.md").read_text("utf-8")
    quoted = re.findall(r'(?<=[ (])"([A-Z][^"\n]+)"', readme)
    demos = [text[start:end] for text in quoted for start, end in split_sentences(text)]
    held_out = HeldOut([*own_samples(), *demos])
    texts = []
    for split in "train", "dev":
        texts += [each.text for each in written.read_marked(split)]
        for name in written.GRADED, written.REWRITES:
            texts += [text for text, _ in written.read_graded(split, name)]
    assert [text for text in texts if text in held_out] == []
