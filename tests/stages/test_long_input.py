"""Time stays linear on input that is one long run of marks, or one long sentence."""

import time

import numpy as np
import pytest

from plainsay.find.encoding import BEGINS, FIGURATIVE, NEEDED, OUTPUTS
from plainsay.find.figures import Thresholds, find_figures
from plainsay.find.passages import Sentence
from plainsay.find.scoring import ScoredSentence
from plainsay.text.identifiers import identifiers
from plainsay.text.markup import markup
from plainsay.text.quotations import quotations
from plainsay.text.words import split_words

# Many times what each takes, and a fraction of what quadratic work would.
MOST_SECONDS = 3


@pytest.mark.parametrize("unit", [*"./~`*_[& ", "('a", "<i>", "<!--", "%a", ":a", " *a", "\n"])
def test_a_long_run_is_scanned_once(unit):
    text, started = f"We {unit * 50_000} go", time.process_time()
    identifiers(text, 0, len(text)), markup(text), quotations(text)
    assert time.process_time() - started < MOST_SECONDS


def test_one_sentence_with_thousands_of_figures_and_file_names():
    text = "like a comet x.txt spill the beans , " * 4000
    sentence = Sentence(text, split_words(text))
    assert sentence.listed
    outputs = np.zeros((len(sentence.words), OUTPUTS), np.float32)
    outputs[:, [FIGURATIVE, NEEDED]] = 5
    outputs[:, BEGINS] = [5 if word.text == "like" else -5 for word in sentence.words]
    least, started = Thresholds.at(0.5, 0.5, 0.5), time.process_time()
    found = find_figures(ScoredSentence(sentence, outputs), least, np.zeros(len(outputs)))
    assert time.process_time() - started < MOST_SECONDS
    assert [each.text for each in found] == ["like a comet", "spill the beans"] * 4000
