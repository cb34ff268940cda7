"""plainsay beside what a user would do instead: ask a local chat model about each paragraph.

    python tests/chat/convert_model.py whole.gguf --large
    llama-quantize whole.gguf smollm2.gguf Q4_0
    python benchmarks/chat_model.py DATA smollm2.gguf

llama.cpp's llama-server must be on the PATH, and built for this processor: conda-forge's has no
AVX, and is several times slower. A meaning with no label in datasets/labels/meanings-compared
counts as wrong.
"""

import random
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import requests
from inputs import count_words

from plainsay import Interpreter
from plainsay.datasets import genres
from plainsay.datasets.store import DataStore
from plainsay.evaluation import samples
from plainsay.models.network import usable_cores
from plainsay.text.sentences import split_paragraphs

_WORDS, _AT_ONCE, _LONGEST_ANSWER = 4000, 8, 120
_INSTRUCTION = (
    "List the metaphors, idioms and similes in the text that a learner of English might not "
    "understand. Write one a line: the exact words from the text, then =, then what they mean "
    "here in plain words. If there are none, write None."
)
_EXAMPLES = {
    "The council shelved the plan after costs ballooned. Residents, who had been kept in the dark "
    "for months, will meet on Friday.": "shelved = decided not to continue with\n"
    "ballooned = grew very quickly\nkept in the dark = not told what was happening",
    "Take one tablet each morning with water, and store the rest in a cool place.": "None",
    "She crossed the yard like a wet hen. Old grief had built its nest in her, and nothing he said "
    "would drive it out.": "like a wet hen = angrily and without dignity\n"
    "grief had built its nest in her = she had been sad for a long time",
}
Found = list[tuple[int, int, str | None]]
System = Callable[[list[str]], list[Found]]


@contextmanager
def chat_model(weights: Path) -> Iterator[System]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"port": port, "parallel": _AT_ONCE, "ctx-size": 8192, "threads": usable_cores()}
    command = ["llama-server", "--model", weights, "--host", "127.0.0.1", "--kv-unified"]
    command += [part for name, value in options.items() for part in (f"--{name}", str(value))]
    session, url = requests.Session(), f"http://127.0.0.1:{port}"
    session.trust_env = False

    def ask(text: str) -> Found:
        messages = [{"role": "system", "content": _INSTRUCTION}]
        for example, answer in _EXAMPLES.items():
            messages += [
                {"role": "user", "content": example},
                {"role": "assistant", "content": answer},
            ]
        messages.append({"role": "user", "content": text})
        body = {"messages": messages, "temperature": 0, "max_tokens": _LONGEST_ANSWER}
        reply = session.post(f"{url}/v1/chat/completions", json=body).json()
        return _placed(reply["choices"][0]["message"]["content"], text)

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    if session.get(f"{url}/health").ok:
                        break
                time.sleep(0.5)
            with ThreadPoolExecutor(_AT_ONCE) as pool:
                yield lambda texts: list(pool.map(ask, texts))
        finally:
            server.terminate()


def _placed(answer: str, text: str) -> Found:
    """Words that are not in the text are no mark, right or wrong."""
    found = {}
    for words, meaning in re.findall(r"^\W*(\w.*?)\W* = (.+)$", answer, re.MULTILINE):
        if match := re.search(r"\s+".join(map(re.escape, words.split())), text, re.IGNORECASE):
            found.setdefault(match.span(), meaning.strip())
    return [(*span, meaning) for span, meaning in found.items()]


def _explain(interpreter: Interpreter, texts: list[str]) -> list[Found]:
    return list(map(samples.meanings_of, interpreter.explain_many(texts)))


def passages(documents: dict[str, genres.Document]) -> list[dict]:
    """Rows of the test passages in which every figure is labelled, drawn until there are enough."""
    rows = list(
        {(row["doc"], row["start"]): row for row in genres.read_labels("figures-test")}.values()
    )
    random.Random(0).shuffle(rows)
    drawn, words = [], 0
    while words < _WORDS:
        drawn.append(row := rows.pop())
        words += count_words([documents[row["doc"]].text[row["start"] : row["end"]]])
    return drawn


def run(system: System, rows: list[dict], documents: dict) -> tuple[float, list[samples.Item]]:
    """Words a second, and the answers, with each paragraph asked about alone."""
    places, texts = [], []
    for row in rows:
        passage = documents[row["doc"]].text[row["start"] : row["end"]]
        for start, end in split_paragraphs(passage):
            places.append((row["doc"], row["start"] + start))
            texts.append(passage[start:end])
    system([f"{number}. The town hummed like a sleepy harp." for number in range(_AT_ONCE)])
    started = time.perf_counter()
    answers = system(texts)
    return count_words(texts) / (time.perf_counter() - started), [
        samples.Item(doc, at + start, at + end, meaning)
        for (doc, at), found in zip(places, answers, strict=True)
        for start, end, meaning in found
    ]


def report(name: str, rate: float, items: list[samples.Item], rows: list[dict]) -> None:
    labels = samples.as_labels(genres.read_labels("meanings-compared"))
    right = [item for item in items if labels.get(item) == "right"]
    needed = [
        (row["doc"], start, end)
        for row in rows
        for start, end, label, *_ in row["figures"]
        if label in ("needed", "fresh")
    ]

    def share(marks: list[samples.Item]) -> float:
        hits = (
            any(m.doc == doc and m.start < b and a < m.end for m in marks) for doc, a, b in needed
        )
        return sum(hits) / len(needed)

    given = sum(item.answer is not None for item in items)
    print(
        f"{name}: {rate:.0f} words a second. Of {len(needed)} needed figures, {share(items):.0%} "
        f"marked and {share(right):.0%} rightly explained. Of {given} meanings, "
        f"{len(right) / given:.0%} right."
    )


def compare(data: Path, weights: Path) -> tuple[list[dict], dict[str, tuple]]:
    documents = genres.read_documents(DataStore(data))
    rows, interpreter = passages(documents), Interpreter()
    results = {
        "explain": run(partial(_explain, interpreter), rows, documents),
        "explain --deep": run(
            partial(_explain, interpreter.with_options(deep=True)), rows, documents
        ),
    }
    with chat_model(weights) as system:
        results["chat model"] = run(system, rows, documents)
    return rows, results


if __name__ == "__main__":
    labelled, answered = compare(*map(Path, sys.argv[1:]))
    for title, result in answered.items():
        report(title, *result, labelled)
