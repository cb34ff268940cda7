"""The measures on real text, worked by hand for a finder that marks one word."""

import re

from plainsay import Interpreter, Metaphor
from plainsay.datasets import genres
from plainsay.datasets.genres import Document, LabelledPassage, LabelledSpan
from plainsay.evaluation import samples
from plainsay.evaluation.figures import score_figures
from plainsay.training.finder.targets import NEEDED, TERM, from_passage

TEXT = "Fees soared. A hurdle soared. The cache is a hurdle."
PASSAGE = LabelledPassage(
    "news",
    TEXT,
    (LabelledSpan(5, 11, "needed"), LabelledSpan(34, 39, "term"), LabelledSpan(45, 51, "fresh")),
)


class MarksSoared:
    def find(self, texts, all_words, sensitivity):
        return [
            [Metaphor(*m.span(), m[0], 1, 0, "verb") for m in re.finditer("soared", text)]
            for text in texts
        ]


def test_recall_counts_needed_figures_and_precision_counts_marks():
    scores = {
        s.name: s.value for s in score_figures(Interpreter(finder=MarksSoared()), [PASSAGE], 0)
    }
    assert scores["needed figures marked, news"] == scores["marks that are figures"] == 0.5
    assert scores["needed, prose in capitals"] == 0


def test_an_edit_with_no_label_counts_as_harmful():
    items = [samples.Item("a", 5, 11, word) for word in ("rose", "flew", "grew", "went up")]
    labels = dict(zip(items, ("right", "literal", "idle"), strict=False))
    scores = samples.score_edits(items, labels, {"a": Document("news", "dev", TEXT)}, 0)
    values = {score.name: score.value for score in scores}
    assert (values["harmful"], values["harmful, news"], values["right"]) == (0.5, 0.5, 0.25)


def test_labels_become_the_finders_targets():
    (targets,) = from_passage(PASSAGE)
    marked = [
        [w.text for w, row in zip(targets.words, targets.values, strict=True) if row[column]]
        for column in (NEEDED, TERM)
    ]
    assert marked == [["soared", "hurdle"], ["cache"]]


def test_the_stored_labels_are_offsets_within_their_passages():
    for name in "figures-train", "figures-test":
        for row in genres.read_labels(name):
            assert "text" not in row
            assert all(row["start"] <= a < b <= row["end"] for a, b, *_ in row["figures"])
