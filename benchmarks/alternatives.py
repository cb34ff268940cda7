"""plainsay beside the same base models on stock runtimes: speed and accuracy in one run."""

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
from plainsay.pipeline.context import figures_in
from plainsay.pipeline.interpreter import UngradedInterpreter
from plainsay.propose.masked import MaskedModel
from plainsay.text.edits import substitute
from plainsay.text.inflection import lemmas
from plainsay.text.words import plain, split_words
from plainsay.training.backbone import load_tokenizer

OURS = "plainsay"
_FIND_WORDS, _EXPLAIN_WORDS = 20_000, 8_000
# The full finder is the shipped one's first teacher: the whole base model, with an adapter.
_FINDERS = {"pruned": shipped_folder("finder"), "full": Path(__file__).with_name("full-finder")}
_ROWS = [(OURS, "pruned"), *((runtime, "full") for runtime in RUNTIMES), ("OpenVINO", "pruned")]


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


def _rates(interpreter: Interpreter, assembled, slots, texts: list[str], store: DataStore):
    pairs = [pair for rated in read_paper_corpus(store) for pair in rated.pairs]
    many, fewer = first_words(texts, _FIND_WORDS), first_words(texts, _EXPLAIN_WORDS)
    interpreter.explain(first_words(texts[-1:], 300)[0])

    def explain() -> None:
        if assembled:
            # Its own tagger is timed, but it explains the words that plainsay marked.
            list(interpreter.find_many(fewer))
            assembled.propose(slots, 5)
        else:
            list(interpreter.explain_many(fewer))

    return {
        "find": count_words(many) / timed(partial(list, interpreter.find_many(many))),
        "grade": len(pairs) / timed(partial(list, interpreter.grade_many(pairs))),
        "explain": count_words(fewer) / timed(explain),
    }


def _scores(interpreter: Interpreter, store: DataStore) -> dict[str, float]:
    grader = Adapter.open(shipped_folder("grader"), "grader")
    return {
        "find": score_words(interpreter, vua.read(store, "test"), 0)[0].value,
        "grade": score_paper_corpus(grader, store, 0)[2].value,
        "explain": score_paraphrases(interpreter, munch.read(store, "test")[::5], 0)[0].value,
    }


def compare(texts: list[str], data: Path, scored: tuple[str, ...]) -> None:
    """Accuracy takes minutes, so it is measured only for the runtimes in `scored`."""
    store, ours = DataStore(data), {}
    explained = first_words(texts, _EXPLAIN_WORDS)
    marked = map(figures_in, explained, Interpreter().find_many(explained))
    slots = [each.slot for found in marked for each in found]
    print("\nWords or pairs a second, our speed as a multiple, and F1, Pearson or MRR@10")
    for runtime, size in _ROWS:
        with contextlib.nullcontext() if runtime == OURS else running_on(runtime):
            assembled = None if runtime == OURS else Assembled()
            # The assembled proposer grades its own candidates.
            make = UngradedInterpreter if assembled else Interpreter
            interpreter = make(finder=_FINDERS[size], proposer=assembled)
            rates = _rates(interpreter, assembled, slots, texts, store)
            wanted = runtime in scored
            scores = _scores(interpreter, store) if wanted else dict.fromkeys(rates, np.nan)
        ours = ours or rates
        cells = (f"{n} {r:6.0f} {ours[n] / r:5.1f}x {scores[n]:.3f}" for n, r in rates.items())
        print(f"  {f'{runtime}, {size} finder':<32}", " | ".join(cells), flush=True)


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
    tensors = Adapter.open(shipped_folder("finder"), "finder").tensors()
    layers = [name[:-2] for name in tensors if name.endswith(".a")]
    weights = sum(tensors[f"{name}.a"].shape[1] * len(tensors[f"{name}.b"]) for name in layers)
    ours = tokens * 2 * weights / timed(partial(list, interpreter.find_many(sample)))
    print(f"\nfind: {ours / 1e9:.0f} G int8 operations a second of {peak / 1e9:.0f} G measured")
