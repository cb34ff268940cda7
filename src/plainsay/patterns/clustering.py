"""Noun classes: spectral clustering of nouns by their grammatical contexts."""

import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from plainsay.errors import needs_extra

NOUNS, CLASSES = 2000, 200
_FEWEST_CONTEXTS = 5
_GRAPH_NEIGHBOURS = 10
_SIMILAR = 5
_BLOCK = 1000

NounContexts = dict[str, Counter[tuple[str, str]]]


@dataclass(frozen=True)
class Clusters:
    """`classes` holds the commonest nouns, and `nearest_classes` places the rest among them."""

    classes: dict[str, int]
    nearest_classes: dict[str, int]
    similar: dict[str, list[str]]


def cluster_nouns(contexts: NounContexts) -> Clusters | None:
    """A corpus with under 2,000 usable nouns gets a class for every ten. None if under twenty."""
    with needs_extra("corpus"):
        from sklearn.cluster import spectral_clustering

    nouns = [noun for noun, seen in contexts.items() if seen.total() >= _FEWEST_CONTEXTS]
    nouns.sort(key=lambda noun: (-contexts[noun].total(), noun))
    core = min(NOUNS, len(nouns))
    class_count = core * CLASSES // NOUNS
    if class_count < 2:
        return None
    vectors = _unit_vectors([contexts[noun] for noun in nouns])
    neighbours, closeness = _nearest(vectors, core)

    # The faint background joins the graph up, so that a noun like no other takes no eigenvector.
    graph = np.full((core, core), 1e-6)
    np.put_along_axis(graph, neighbours[:core], closeness[:core] + 1e-6, axis=1)
    with warnings.catch_warnings(action="ignore"):
        labels = spectral_clustering(
            np.maximum(graph, graph.T), n_clusters=class_count, n_init=3, random_state=0
        )

    nearest_classes = {}
    for row in range(core, len(nouns)):
        if closeness[row, 0] > 0:
            votes = np.bincount(labels[neighbours[row]], weights=closeness[row])
            nearest_classes[nouns[row]] = int(votes.argmax())
    similar = {
        noun: [nouns[other] for other in neighbours[row][closeness[row] > 0][:_SIMILAR]]
        for row, noun in enumerate(nouns)
    }
    return Clusters(dict(zip(nouns[:core], labels.tolist(), strict=True)), nearest_classes, similar)


def _unit_vectors(rows: list[Counter[tuple[str, str]]]) -> Any:
    """Sparse rows of positive pointwise mutual information, discounted for rare contexts."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.preprocessing import normalize

    named = [{" ".join(context): count for context, count in row.items()} for row in rows]
    counts = DictVectorizer().fit_transform(named).tocoo()
    by_noun = np.bincount(counts.row, counts.data)[counts.row]
    by_context = np.bincount(counts.col, counts.data)[counts.col]
    information = np.log(counts.data * counts.data.sum() / (by_noun * by_context))
    # Pantel and Lin's discount. A context of one noun alone cannot make two nouns alike.
    rarer = np.minimum(by_noun, by_context)
    discount = counts.data / (counts.data + 1) * rarer / (rarer + 1) * (by_context > counts.data)
    counts.data = np.maximum(information, 0) * discount
    return normalize(counts.tocsr())


def _nearest(vectors: Any, core: int) -> tuple[Any, Any]:
    """Each noun's closest others among the first `core`, and their cosines: (nouns, 10) each."""
    neighbours, closeness = [], []
    for first in range(0, vectors.shape[0], _BLOCK):
        cosines = (vectors[first : first + _BLOCK] @ vectors[:core].T).toarray()
        np.fill_diagonal(cosines[:, first:], -1)
        order = np.argsort(-cosines, axis=1, kind="stable")[:, :_GRAPH_NEIGHBOURS]
        neighbours.append(order)
        closeness.append(np.take_along_axis(cosines, order, axis=1))
    return np.concatenate(neighbours), np.concatenate(closeness)
