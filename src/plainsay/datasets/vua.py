"""The VU Amsterdam Metaphor Corpus (Steen et al. 2010), with Do Dinh et al.'s novelty scores."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import ftfy

from plainsay.datasets import munch
from plainsay.datasets.store import DataStore, Split

_NEVER_ANNOTATED = ("b1g-fragment02", range(766, 1485))


@dataclass(frozen=True)
class LabelledSentence:
    """Tokens with a metaphor label each. `tags` and `novelty` are empty where unknown."""

    tokens: tuple[str, ...]
    labels: tuple[bool, ...]
    tags: tuple[str, ...] = ()
    novelty: tuple[float | None, ...] = ()
    document: str = ""

    @property
    def text(self) -> str:
        return " ".join(self.tokens)

    def offsets(self) -> Iterator[tuple[int, int]]:
        start = 0
        for token in self.tokens:
            yield start, start + len(token)
            start += len(token) + 1


def read(store: DataStore, split: Split) -> list[LabelledSentence]:
    """Gao et al.'s train and val files share documents, so "dev" is MUNCH's dev documents."""
    if split == "test":
        return [_sentence(row, {}) for row in store.rows("vua/VUA_seq_formatted_test.csv")]
    novelty = _novelty(store)
    return [
        _sentence(row, novelty.get((row["txt_id"], row["sen_ix"]), {}))
        for part in ("train", "val")
        for row in store.rows(f"vua/VUA_seq_formatted_{part}.csv", "latin-1")
        if (row["txt_id"] in munch.documents("dev")) == (split == "dev") and _annotated(row)
    ]


def _annotated(row: dict[str, str]) -> bool:
    document, numbers = _NEVER_ANNOTATED
    return row["txt_id"] != document or int(row["sen_ix"].rstrip("ab_")) not in numbers


def _sentence(row: dict[str, str], novelty: dict[str, float]) -> LabelledSentence:
    tokens = tuple(_repair(token) for token in row["sentence"].split(" ") if token)
    labels = tuple(map(bool, ast.literal_eval(row["label_seq"])))
    scores = tuple(
        novelty.get(token) if label else None for token, label in zip(tokens, labels, strict=True)
    )
    tags = tuple(ast.literal_eval(row["pos_seq"]))
    return LabelledSentence(tokens, labels, tags, scores, row["txt_id"])


def _repair(token: str) -> str:
    return token if token.isascii() else "".join(ftfy.fix_text(token).split()) or "-"


def _novelty(store: DataStore) -> dict[tuple[str, str], dict[str, float]]:
    """Scores by (document, sentence) and word.

    The scores are keyed by position alone. Each text number is matched to the document that it
    fits best, and a sentence is kept only if all its scores land on metaphors.
    """
    documents: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for row in store.rows("vua/vuamc_corpus_train.csv", "latin-1"):
        documents[row["txt_id"]].append((row["sentence_id"], row["sentence_txt"].split()))
    texts: dict[str, dict[int, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for row in store.rows("novelty/vuamc_novelty.csv"):
        texts[row["text id"]][int(row["sentence id"])][int(row["token id"])] = float(row["score"])

    def align(
        scores: dict[int, dict[int, float]], document: str
    ) -> dict[tuple[str, str], dict[str, float]]:
        return {
            (document, number): {tokens[i][2:]: score for i, score in scores[position].items()}
            for position, (number, tokens) in enumerate(documents[document])
            if position in scores
            and all(i < len(tokens) and tokens[i].startswith("M_") for i in scores[position])
        }

    aligned = {}
    for scores in texts.values():
        best = max((align(scores, document) for document in documents), key=len)
        # A test document's scores fit a training document only by chance, in a few sentences.
        if len(best) >= max(2, len(scores) / 4):
            aligned.update(best)
    return aligned
