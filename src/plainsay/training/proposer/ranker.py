"""The proposer's second half: its memory of substitutes, and the weights that rank candidates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import torch

from plainsay.datasets import coinco
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.propose.masked import MaskedModel
from plainsay.propose.memory import Memory
from plainsay.propose.words import VIVIDNESS, word_candidates
from plainsay.protocols import Slot
from plainsay.text.inflection import TAGS, lemma, lemmas
from plainsay.training.proposer.sources import Answered, from_munch, from_written

_MOST_REMEMBERED = 14
_PENALTY = 2e-3
# People often answer one metaphor with another. plainsay should prefer a literal word.
_METAPHOR_HANDICAP = 1.0
Substitutes = tuple[str, str, dict[str, float]]  # Source, lemma, weighted substitute lemmas.


def _lemmatised(source: str, examples: Iterable[Answered]) -> Iterator[Substitutes]:
    for example in examples:
        target = example.text[example.start : example.end].lower()
        heads = {answer: answer.split()[0] for answer in example.answers}
        classes = [upos for upos in TAGS if upos in lemmas(target)]
        if classes:
            upos = max(classes, key=lambda upos: sum(upos in lemmas(h) for h in heads.values()))
            answers = {
                lemma(head, upos) + answer[len(head) :]: example.answers[answer]
                for answer, head in heads.items()
                if upos in lemmas(head)
            }
            yield source, lemma(target, upos), answers


def build_memory(store: DataStore) -> dict[tuple[str, str], dict[str, float]]:
    """The share of a lemma's examples in which each substitute was given."""
    held_out = HeldOut.from_store(store)
    rows = [
        *_lemmatised("munch", held_out.drop(from_munch(store, "train"), lambda each: each.text)),
        *_lemmatised("written", held_out.drop(from_written("train"), lambda each: each.text)),
        *(
            ("coinco", item.lemma, {word: min(votes / 3, 1) for word, votes in item.votes.items()})
            for item in held_out.drop(coinco.read(store), lambda each: each.text)
        ),
    ]
    grouped = defaultdict(list)
    for source, base, answers in rows:
        grouped[source, base].append(answers)
    shares = {}
    for key, examples in grouped.items():
        totals: dict[str, float] = defaultdict(float)
        for word, weight in (pair for answers in examples for pair in answers.items()):
            totals[word] += weight / (len(examples) + 1)
        best = sorted(totals, key=lambda word: -totals[word])[:_MOST_REMEMBERED]
        shares[key] = {word: totals[word] for word in best}
    return shares


def fit_weights(lists: list[tuple[Floats, Floats]]) -> Floats:
    """Log-linear weights, from each slot's candidate features and the weight of its answers."""
    lists = [(features, wanted) for features, wanted in lists if wanted.any()]
    pad = torch.nn.utils.rnn.pad_sequence
    features = pad([torch.from_numpy(each) for each, _ in lists], True)
    wanted = pad([torch.from_numpy(each / each.sum()) for _, each in lists], True, -1)
    weights = torch.zeros(features.shape[-1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = (features @ weights).masked_fill(wanted < 0, -1e4).log_softmax(1)
        total = -(scores * wanted.clamp(min=0)).sum(1).mean() + _PENALTY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return weights.detach().numpy()


def add_ranker(adapter: Adapter, store: DataStore) -> Adapter:
    """Fitted on the development items, where the language model is no better than in use."""
    packed = Memory.pack(build_memory(store))
    examples = from_munch(store, "dev") + [e for e in from_written("dev") if e.code in "vnar"]
    slots = [Slot(each.text, each.start, each.end, "word") for each in examples]
    memory, lists = Memory(packed), []
    guessed = MaskedModel(adapter, Runtime()).guess(slots)
    for example, slot, guesses in zip(examples, slots, guessed, strict=True):
        words, features = word_candidates(slot, guesses, memory)
        wanted = [example.answers.get(word.replace("-", " "), 0) for word in words]
        lists.append((features, np.array(wanted, np.float32)))
    weights = fit_weights(lists)
    weights[VIVIDNESS] -= _METAPHOR_HANDICAP
    return adapter.updated({"memory": packed, "ranker": weights}, {})
