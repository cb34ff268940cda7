"""Running a prepared model on ONNX Runtime."""

import mmap
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from plainsay.errors import ModelError
from plainsay.models.adapter import Floats
from plainsay.models.manifest import EMBEDDINGS, GRAPH, RELATIVE, TOKENIZER, Device

_BATCH_TOKENS = {"cpu": 384, "cuda": 16384}
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_BUCKETS, _FARTHEST = 256, 512
_GPU_REMEDY = (
    "It needs an NVIDIA GPU with its driver, and: pip uninstall onnxruntime && "
    'pip install "onnxruntime-gpu[cuda,cudnn]". Or leave out --device cuda.'
)


Reduce = Callable[[Floats], NDArray[Any]]


class Work(NamedTuple):
    """`hints` is a table of vectors and, for each token, the row that is added to its embedding."""

    sequences: Sequence[Sequence[int]]
    picks: Sequence[Sequence[int]] | None = None
    hints: tuple[Floats, Sequence[Sequence[int]]] | None = None


def check_device(device: Device) -> None:
    """Refuses what it can before any download. Only a session shows whether a GPU was found."""
    if _PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise ModelError(f"This ONNX Runtime has no CUDA support. {_GPU_REMEDY}")
    if device == "cuda":
        # The CUDA libraries that pip installs are not on the loader's path.
        with redirect_stdout(sys.stderr):
            onnxruntime.preload_dlls()


def _open_session(graph: Path, options: onnxruntime.SessionOptions, device: Device) -> Any:
    """ONNX Runtime takes the CPU when CUDA fails, on opening or later, and only prints a note."""
    if device == "cpu":
        return onnxruntime.InferenceSession(graph, options, [_PROVIDERS[device]])
    with redirect_stdout(sys.stderr):
        session = onnxruntime.InferenceSession(graph, options, [_PROVIDERS[device]])
    if _PROVIDERS[device] not in session.get_providers():
        raise ModelError(f"ONNX Runtime could not start CUDA. {_GPU_REMEDY}")
    session.disable_fallback()
    return session


class Network:
    """Nothing is padded, each sequence attends alone, and each batch runs on one thread.

    So a sequence's output is the same whatever is run beside it.
    """

    def __init__(self, folder: Path, device: Device = "cpu", threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every shape seen.
        options.log_severity_level = 3
        try:
            self._session = _open_session(folder / GRAPH, options, device)
            self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        except ModelError:
            raise
        except Exception as error:  # Neither library has a base class for its errors.
            raise ModelError(
                f"Could not load {folder} ({error}). Run `plainsay models remove` and try again."
            ) from error
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # A user's "<mask>" or "[SEP]" is only text.
        self._relative = self._session.get_modelmeta().graph_name == RELATIVE
        self._batch_tokens = _BATCH_TOKENS[device]
        self._threads = threads or usable_cores()

    def embed(self, ids: Sequence[int]) -> Floats:
        """The tokens' vectors, before any layer has read them."""
        return np.asarray(self._embeddings[list(ids)], np.float32)

    def run(
        self,
        sequences: Sequence[Sequence[int]],
        picks: Sequence[Sequence[int]] | None = None,
        reduce: Reduce = lambda outputs: outputs,
    ) -> list[NDArray[Any]]:
        """For each sequence, an output row for each picked token (by default, for every token).

        `reduce` maps each batch's rows to smaller ones as they come, to save memory.
        """
        return list(self.run_ahead([Work(sequences, picks)], reduce))

    def run_ahead(self, works: Iterable[Work], reduce: Reduce) -> Iterator[NDArray[Any]]:
        """As `run`, for each work in turn. The threads start on a work while the caller makes
        the next, or reads the outputs of the one before, so that no core waits for Python.
        """
        pool = ThreadPoolExecutor(self._threads)
        waiting: list[Future[dict[int, NDArray[Any]]]] = []
        try:
            for work in works:
                earlier = waiting
                waiting = [
                    pool.submit(self._run_batch, work, batch, reduce)
                    for batch in self._batches(work.sequences)
                ]
                yield from self._gather(earlier)
            yield from self._gather(waiting)
        finally:
            pool.shutdown(cancel_futures=True)

    def _batches(self, sequences: Sequence[Sequence[int]]) -> list[list[int]]:
        # Smaller batches for a small job, so that every thread has one.
        size = min(self._batch_tokens, sum(map(len, sequences)) / self._threads)
        batches: list[list[int]] = []
        filled = size
        for index in sorted(range(len(sequences)), key=lambda index: -len(sequences[index])):
            if filled >= size:
                batches.append([])
                filled = 0
            batches[-1].append(index)
            filled += len(sequences[index])
        return batches

    def _run_batch(self, work: Work, batch: list[int], reduce: Reduce) -> dict[int, NDArray[Any]]:
        sequences, picks, hints = work
        lengths = np.array([len(sequences[index]) for index in batch], np.int64)
        places = [np.arange(length) for length in lengths]
        wanted = [np.asarray(picks[index]) for index in batch] if picks else places
        starts = np.cumsum(lengths) - lengths
        distinct, counts = (each[::-1] for each in np.unique(lengths, return_counts=True))
        embedded = self._embeddings[np.concatenate([sequences[i] for i in batch])]
        if hints:
            rows = np.concatenate([hints[1][i] for i in batch])
            embedded[rows > 0] += hints[0][rows[rows > 0]]
        inputs = {
            "embedded": embedded,
            "lengths": distinct,
            "sizes": distinct * counts,
            "picks": np.concatenate(wanted) + np.repeat(starts, [len(w) for w in wanted]),
            "places": _distances(lengths.max()) if self._relative else np.concatenate(places),
        }
        outputs = reduce(self._session.run(None, inputs)[0])
        parts = np.split(outputs, np.cumsum([len(each) for each in wanted])[:-1])
        return dict(zip(batch, parts, strict=True))

    def _gather(self, batches: list[Future[dict[int, NDArray[Any]]]]) -> list[NDArray[Any]]:
        results = {index: rows for batch in batches for index, rows in batch.result().items()}
        if hasattr(mmap, "MADV_DONTNEED"):
            # Otherwise every word ever seen keeps its page of the table resident.
            self._embeddings.base.madvise(mmap.MADV_DONTNEED)
        return [results[index] for index in range(len(results))]


def apply_head(rows: Floats, weight: Floats) -> Floats:
    """`rows @ weight.T` without BLAS, whose rounding depends on the number of rows."""
    outputs: Floats = np.einsum("rw,ow->ro", rows, weight)
    return outputs


def sigmoid(logits: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@lru_cache(maxsize=256)
def _distances(length: int) -> NDArray[np.int64]:
    """DeBERTa's table row for each distance, in both directions. Far ones share rows."""
    distance = np.arange(2 * length) - (length - 1)
    size, near = np.abs(distance), _BUCKETS // 2
    spread = np.log(np.maximum(size, near) / near) / np.log((_FARTHEST - 1) / near)
    bucket = np.sign(distance) * np.where(size <= near, size, np.ceil(spread * (near - 1)) + near)
    return np.asarray(
        np.clip(np.stack([-bucket, bucket]) + _BUCKETS, 0, 2 * _BUCKETS - 1), np.int64
    )
