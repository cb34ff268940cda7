"""What each recipe for a finder learns from, epoch by epoch."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from plainsay.datasets import figqa, genres, impli, magpie, vua, written
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.datasets.vua import LabelledSentence
from plainsay.find.encoding import NEEDED
from plainsay.patterns.arguments import parser
from plainsay.pipeline.context import slot_at
from plainsay.training.figqa_spans import mark_figure
from plainsay.training.finder import targets as convert
from plainsay.training.finder.targets import Targets

# Examples, and the share of them that each epoch draws afresh.
Source = tuple[list[Targets], float]
_TAGGED_PASSAGES = 5000


def real_text_sources(store: DataStore) -> list[Source]:
    """The default finder's data. None of it is for non-commercial use only."""
    documents = genres.read_documents(store)
    passages = genres.read_figures(documents, "figures-train")
    real = [targets for passage in passages for targets in convert.from_passage(passage)]
    _add_tags(real[:: max(len(real) // _TAGGED_PASSAGES, 1)])
    uses, checked = magpie.read(store, "train"), defaultdict(list)
    for row in genres.read_labels("senses-train"):
        if "use" in row and row["doc"] in documents and not genres.is_for_calibration(row["doc"]):
            slot = slot_at(documents[row["doc"]].text, row["start"], row["end"])
            checked[row["use"]].append(convert.from_checked_mark(slot, row["use"]))
    return [
        ([each for each in real if each.values[:, NEEDED].any()], 1.0),
        # Passages with no needed figure cost as much to learn from, and teach less.
        ([each for each in real if not each.values[:, NEEDED].any()], 0.35),
        ([convert.from_idiom_use(use) for use in uses if use.figurative], 0.25),
        ([convert.from_idiom_use(use) for use in uses if not use.figurative], 1.0),
        (list(map(convert.from_idiom_use, _story_idioms(store))), 1.0),
        (checked["literal"] + checked["term"], 1.0),
        (checked["needed"] + checked["optional"], 0.4),
        ([convert.from_marked(each, np.nan) for each in written.read_marked("train")], 0.25),
        (_comparisons(store), 0.04),
    ]


def vua_sources(store: DataStore) -> list[Source]:
    """VUA, with a sample of the sources that teach spans."""

    def idioms(name: str, figurative: bool) -> list[Targets]:
        pairs = dict(impli.read(store, name)).items()
        return [convert.from_idiom_pair(*pair, figurative) for pair in pairs if len(pair[0]) < 170]

    sentences = vua.read(store, "train") + vua.read(store, "dev")
    return [
        (list(map(convert.from_labelled, sentences)), 1.0),
        (list(map(convert.from_marked, written.read_marked("train"))), 0.7),
        (_comparisons(store), 0.07),
        (idioms("fig_context_magpie_e", True), 0.1),
        (idioms("lit_context_magpie_ne", False), 0.5),
    ]


def draw_epochs(
    sources: Sequence[Source], held_out: HeldOut, epochs: int, seed: int
) -> list[list[Targets]]:
    rng = random.Random(seed)
    kept = [(held_out.drop(each, lambda targets: targets.text), share) for each, share in sources]
    return [
        [targets for each, share in kept for targets in rng.sample(each, int(share * len(each)))]
        for _ in range(epochs)
    ]


def own_epochs(sentences: Sequence[LabelledSentence], epochs: int) -> list[list[Targets]]:
    """A user's annotations, with only the project's own examples beside them."""
    examples = list(map(convert.from_labelled, sentences))
    return [examples + list(map(convert.from_marked, written.read_marked("train")))] * epochs


def _story_idioms(store: DataStore) -> list[magpie.IdiomUse]:
    return [
        magpie.IdiomUse(row["text"], row["figure"], True, [(row["start"], row["end"])])
        for row in store.json_rows("narratives/meanings.jsonl.xz")
        if (row["split"], row["kind"]) == ("train", "idiom")
    ]


def _comparisons(store: DataStore) -> list[Targets]:
    return [
        convert.from_marked(written.MarkedSentence(question.text, (mark,)))
        for question in figqa.read(store, "train")
        if (mark := mark_figure(question))
    ]


def _add_tags(examples: Sequence[Targets]) -> None:
    """The labels have no parts of speech, so spaCy's stand in."""
    parsed = parser().pipe((each.text for each in examples), disable=["parser"])
    for example, tokens in zip(examples, parsed, strict=True):
        tags = {example.words[0].start + token.idx: token.pos_ for token in tokens}
        for row, word in enumerate(example.words):
            if word.start in tags and (len(word.text) == 1 or "-" not in word.text):
                example.tag([row], tags[word.start])
