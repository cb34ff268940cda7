"""Each command through the API, the command line, HTTP and spaCy."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from inputs import count_words, first_words, rows_for

from plainsay import Interpreter
from plainsay.rows import Task, run_rows

PLAINSAY = [sys.executable, "-m", "plainsay"]
SENTENCE = "The sudden tariff strangled our small farms."
ARGUMENTS = {
    "find": [SENTENCE],
    "paraphrase": [SENTENCE.replace("strangled", "[strangled]")],
    "grade": [SENTENCE, SENTENCE.replace("strangled", "ruined")],
    "explain": [SENTENCE],
    "rewrite": [SENTENCE],
}
# A child's peak memory starts at its parent's, so a small process launches it.
_LAUNCHER = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "assert done.returncode == ('check' in sys.argv);"  # It exits with 1 if it finds anything.
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run_process(*arguments: object) -> tuple[float, float]:
    """Seconds from process start, and peak memory in MB."""
    command = [sys.executable, "-c", _LAUNCHER, *PLAINSAY, *map(str, arguments)]
    seconds, peak = subprocess.check_output(command).split()
    return float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


@contextmanager
def server() -> Iterator[Callable[[str, list[dict]], object]]:
    command = [*PLAINSAY, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stderr if line.startswith("Workbench"))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def post(name: str, rows: list[dict]) -> object:
                body, headers = json.dumps({"rows": rows}), {"Content-Type": "application/json"}
                request = urllib.request.Request(f"{url}api/{name}/batch", body.encode(), headers)
                return json.load(opener.open(request))

            yield post
        finally:
            process.terminate()


def start_up() -> None:
    print("\nFrom process start (median of 5)")
    for arguments in (["--help"], *([name, *rest] for name, rest in ARGUMENTS.items())):
        seconds, memory = zip(*(run_process(*arguments) for _ in range(5)), strict=True)
        print(f"  {arguments[0]:<11} {statistics.median(seconds):5.2f} s {max(memory):6.0f} MB")


def throughput(texts: list[str], commands: list[str], words: int) -> None:
    import spacy

    from plainsay.integrations.spacy_component import MetaphorComponent

    interpreter, nlp = Interpreter(), spacy.blank("en")

    def api(name: str, rows: list[dict]) -> list[dict]:
        return list(run_rows(interpreter, Task(name), rows))

    def component(name: str, rows: list[dict]) -> object:
        docs = nlp.pipe(row["text"] for row in rows)
        return list(MetaphorComponent(interpreter, Task(name)).pipe(docs))

    print(f"\nOne sentence (ms), then words a second on one document and on {words:,} words")
    with server() as http, tempfile.TemporaryDirectory() as folder:
        for name in commands:
            large = words // 4 if name == "paraphrase" else words
            sentence, document, many, tenfold = (
                rows_for(name, each)
                for each in (
                    [SENTENCE],
                    texts[-1:],
                    *(first_words(texts, n * large) for n in (1, 10)),
                )
            )
            sizes = count_words(texts[-1:]), large
            fronts = {"API": api, "HTTP": http}
            if name in ("find", "explain"):
                fronts["spaCy"] = component
            for front, run in fronts.items():
                # Word lists fill their caches on text that is not timed.
                run(name, rows_for(name, first_words(texts[-2:], 1500)))
                latency = statistics.median(timed(partial(run, name, sentence)) for _ in range(9))
                rates = [
                    n / timed(partial(run, name, r))
                    for n, r in zip(sizes, (document, many), strict=True)
                ]
                print(
                    f"  {name:<11} {front:<6} {1000 * latency:5.0f} {rates[0]:7.0f} {rates[1]:7.0f}"
                )
            runs = [_command_line(name, rows, Path(folder)) for rows in (document, many, tenfold)]
            (first, _), (seconds, memory), (longer, more) = runs
            same = timed(partial(api, name, tenfold))
            print(
                f"  {name:<11} {'CLI':<6} {'':5} {sizes[0] / first:7.0f} {large / seconds:7.0f}"
                f"   ten times: {10 * large / longer:.0f} words a second, {longer / seconds:.1f}x"
                f" the time, {memory:.0f} -> {more:.0f} MB, {same / longer:.0%} of the API"
            )
        found = sum(map(len, interpreter.find_many(first_words(texts, 10 * words))))
        print(
            f"  {100 * found / words:.1f} metaphors marked per thousand words of the largest input"
        )


def _command_line(name: str, rows: list[dict], folder: Path) -> tuple[float, float]:
    path = folder / "rows.jsonl"
    path.write_text(os.linesep.join(map(json.dumps, rows)), "utf-8")
    return run_process(name, "--input", path, "--format", "jsonl", "--quiet")
