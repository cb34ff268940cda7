"""plainsay beside stock runtimes on equal work: the same weights, passages and candidates."""

import contextlib
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from inputs import count_words, first_words
from interfaces import timed
from stock import running_on

from plainsay import Interpreter
from plainsay.datasets.ratings import read_paper_corpus
from plainsay.datasets.store import DataStore
from plainsay.find.encoding import WordEncoder
from plainsay.find.passages import split_passages
from plainsay.models.adapter import Adapter
from plainsay.models.graph import Graph
from plainsay.models.manifest import ROBERTA, shipped_folder
from plainsay.training.backbone import load_tokenizer

OURS = "plainsay"
_FIND_WORDS, _EXPLAIN_WORDS = 20_000, 8_000


def _run(texts: list[str], pairs: list[tuple[str, str]]) -> tuple[dict[str, float], set[tuple]]:
    """Each command's rate, and the marks and meanings, by which runtimes can be compared."""
    interpreter, explained = Interpreter(), []
    many, fewer = first_words(texts, _FIND_WORDS), first_words(texts, _EXPLAIN_WORDS)
    list(interpreter.explain_many(first_words(texts[::-1], 4000)))
    list(interpreter.grade_many(pairs[::8]))
    rates = {
        "find": count_words(many) / timed(partial(list, interpreter.find_many(many))),
        "grade": len(pairs) / timed(partial(list, interpreter.grade_many(pairs))),
        "explain": count_words(fewer)
        / timed(partial(explained.extend, interpreter.explain_many(fewer))),
    }
    return rates, {
        (at, each.start, each.end, each.meaning)
        for at, result in enumerate(explained)
        for each in result.metaphors
    }


def compare(texts: list[str], data: Path, runtimes: tuple[str, ...]) -> None:
    """The first of `runtimes` should be unquantised, as the others' answers are held to its own."""
    pairs = [pair for rated in read_paper_corpus(DataStore(data)) for pair in rated.pairs]
    results = {}
    for runtime in (OURS, *runtimes):
        with contextlib.nullcontext() if runtime == OURS else running_on(runtime):
            results[runtime] = _run(texts, pairs)
    ours, expected = results[OURS][0], results[runtimes[0]][1]
    print(f"\nWords or pairs a second, our speed as a multiple, and answers as {runtimes[0]}'s")
    for runtime, (rates, answers) in results.items():
        cells = [f"{name} {rate:6.0f} {ours[name] / rate:4.1f}x" for name, rate in rates.items()]
        print(
            f"  {runtime:<18}", *cells, f"{len(answers & expected) / len(expected):.0%}", sep=" | "
        )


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
    tokens = sum(len(encoder.encode(each).ids) for text in sample for each in split_passages(text))
    tensors = Adapter.open(shipped_folder("finder"), "finder").tensors()
    layers = [name[:-2] for name in tensors if name.endswith(".a")]
    weights = sum(tensors[f"{name}.a"].shape[1] * len(tensors[f"{name}.b"]) for name in layers)
    ours = tokens * 2 * weights / timed(partial(list, interpreter.find_many(sample)))
    print(f"\nfind: {ours / 1e9:.0f} G int8 operations a second of {peak / 1e9:.0f} G measured")
