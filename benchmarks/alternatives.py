"""plainsay beside the same models on stock runtimes, in one run, with accuracy beside speed."""

import contextlib
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from inputs import count_words, first_words
from interfaces import timed
from stock import RUNTIMES, running_on

from plainsay import Interpreter, Paraphrase
from plainsay.datasets import munch, vua
from plainsay.datasets.ratings import read_paper_corpus
from plainsay.datasets.store import DataStore
from plainsay.evaluation.finder import score_words
from plainsay.evaluation.grader import score_paper_corpus
from plainsay.evaluation.proposer import score_paraphrases
from plainsay.find.encoding import WordEncoder
from plainsay.models.adapter import Adapter
from plainsay.models.graph import Graph
from plainsay.models.loading import Runtime
from plainsay.models.manifest import ROBERTA, shipped_folder
from plainsay.models.network import apply_head
from plainsay.propose.masked import MaskedModel
from plainsay.rewrite.edits import substitute
from plainsay.text.inflection import lemmas
from plainsay.text.words import plain, split_words
from plainsay.training.backbone import load_tokenizer

OURS = "plainsay"
_ACCURACY_ITEMS = 150


class Assembled:
    """What a user would put together: the ten likeliest words, each graded in its sentence."""

    def __init__(self) -> None:
        proposer, grader = (Adapter.open(shipped_folder(s), s) for s in ("proposer", "grader"))
        self._masked, self._grader = MaskedModel(proposer, Runtime()), Runtime().load(grader)
        self._head = grader.tensors()

    def propose(self, slots, top):
        shortlists = [
            [(w, p) for w, p in guesses.likeliest.items() if not _same_lemma(w, slot.target)][:10]
            for slot, guesses in zip(slots, self._masked.guess(slots), strict=True)
        ]
        pairs = [
            (plain(slot.text), plain(substitute(slot.text, slot.start, slot.end, word)))
            for slot, shortlist in zip(slots, shortlists, strict=True)
            for word, _ in shortlist
        ]
        sequences = [each.ids for each in self._grader.tokenizer.encode_batch(pairs)]
        pooled = np.concatenate(self._grader.run(sequences, [[0]] * len(pairs)))
        logits = apply_head(pooled, self._head["head.weight"]) + self._head["head.bias"]
        shares = iter(1 / (1 + np.exp(-logits[:, 0])))
        scored = [[Paraphrase(w, p * next(shares) ** 2) for w, p in each] for each in shortlists]
        return [sorted(each, key=lambda paraphrase: -paraphrase.score)[:top] for each in scored]


def _same_lemma(word: str, target: str) -> bool:
    first, second = ({w, *sum(lemmas(w).values(), ())} for w in (word, target.lower()))
    return bool(first & second)


def _measure(runtime: str, texts: list[str], store: DataStore, accuracy: bool) -> dict:
    interpreter = Interpreter(proposer=None if runtime == OURS else Assembled())
    pairs = [pair for rated in read_paper_corpus(store) for pair in rated.pairs]
    jobs = {
        "find": (interpreter.find_many, first_words(texts, 8000)),
        "grade": (interpreter.grade_many, pairs),
        "explain": (interpreter.explain_many, first_words(texts, 2500)),
    }
    interpreter.explain(first_words(texts[-1:], 300)[0])
    rates = {
        name: (len(items) if name == "grade" else count_words(items))
        / timed(partial(list, run(items)))
        for name, (run, items) in jobs.items()
    }
    scores = dict.fromkeys(jobs, np.nan)
    if accuracy:
        adapter = Adapter.open(shipped_folder("grader"), "grader")
        items = munch.read(store, "test")
        scores = {
            "find": score_words(interpreter, vua.read(store, "test"), 0)[0].value,
            "grade": score_paper_corpus(adapter, store, 0)[2].value,
            "explain": score_paraphrases(interpreter, items[:: len(items) // _ACCURACY_ITEMS], 0)[
                0
            ].value,
        }
    return {name: (rates[name], scores[name]) for name in jobs}


def compare(texts: list[str], data: Path, scored: tuple[str, ...]) -> None:
    """Accuracy takes minutes, so it is measured only for the runtimes in `scored`."""
    print("\nWords or pairs a second, our speed as a multiple, and F1, Pearson or MRR@10")
    ours = {}
    for runtime in (OURS, *RUNTIMES):
        with contextlib.nullcontext() if runtime == OURS else running_on(runtime):
            results = _measure(runtime, texts, DataStore(data), runtime in scored)
        ours = ours or results
        cells = (
            f"{name} {rate:6.0f} {ours[name][0] / rate:5.1f}x {score:.3f}"
            for name, (rate, score) in results.items()
        )
        print(f"  {runtime:<18}", " | ".join(cells), flush=True)


def _int8_throughput() -> float:
    import onnxruntime  # After plainsay, which turns its telemetry off.

    with tempfile.TemporaryDirectory() as folder, Path(folder, "weights").open("wb") as store:
        graph, path = Graph("int8", store), Path(folder, "graph.onnx")
        weights = np.ones((768, 3072), np.int8)
        product = graph.node("MatMulInteger", graph.input("codes", np.uint8), weights)
        graph.save(graph.node("Gather", product, [0]), path)
        store.flush()
        session = onnxruntime.InferenceSession(path)
        run = partial(session.run, None, {"codes": np.ones((1024, 768), np.uint8)})
        return 2 * 1024 * weights.size / min(timed(run) for _ in range(100))


def share_of_peak(texts: list[str]) -> None:
    """The finder's matrix operations a second, against one large int8 product on every core."""
    peak = _int8_throughput()
    interpreter, sample = Interpreter(), first_words(texts, 30000)
    interpreter.find(texts[-1])
    encoder = WordEncoder(load_tokenizer(ROBERTA))
    tokens = sum(len(encoder.encode(split_words(text)).ids) for text in sample)
    ours = tokens * 2 * 12 * 12 * 768**2 / timed(partial(list, interpreter.find_many(sample)))
    print(f"\nfind: {ours / 1e9:.0f} G int8 operations a second of {peak / 1e9:.0f} G measured")
