"""Times a second `plainsay check` of 500 files, and the language server after each edit.

python benchmarks/linter.py DATA    (the folder that holds ungdc/; Linux only)
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from inputs import speech_rows

from plainsay.models.manifest import cache_folder
from plainsay.text.sentences import split_sentences

COMMAND = [sys.executable, "-m", "plainsay"]
FILES, PARAGRAPHS_A_FILE, OPEN_PARAGRAPHS, EDITS = 500, 8, 60, 20


def paragraphs(data: Path) -> list[str]:
    """Of three sentences each."""
    text = " ".join(" ".join(row["text"] for row in speech_rows(data, 7)[:6]).split())
    sentences = [text[start:end] for start, end in split_sentences(text)]
    return [" ".join(sentences[at : at + 3]) for at in range(0, len(sentences), 3)]


def second_check(pool: list[str], folder: Path) -> None:
    """The files share paragraphs, which shortens only the first run."""
    choose = random.Random(0).sample
    for number in range(FILES):
        path = folder / f"part-{number % 20}" / f"{number}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n\n".join([f"# Page {number}", *choose(pool, PARAGRAPHS_A_FILE)]))
    for run in ("first", "second", "third"):
        started, before = time.perf_counter(), os.times()
        done = subprocess.run([*COMMAND, "check"], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 1, done.stderr
        processor = sum(os.times()[2:4]) - sum(before[2:4])
        seconds = time.perf_counter() - started
        print(f"check, {run} run: {seconds:.2f} s, {processor:.2f} CPU s. {done.stderr.strip()}")


def edits(pool: list[str], fresh: list[str], folder: Path) -> None:
    """From sending a change to receiving its diagnostics. Each brings a whole new paragraph."""
    server = subprocess.Popen([*COMMAND, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(method: str, params: dict, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        length = int(server.stdout.readline().split()[1])
        while server.stdout.readline().strip():
            pass
        answer = json.loads(server.stdout.read(length))
        assert "result" in answer or answer["params"]["diagnostics"], answer

    def processor() -> float:
        ticks = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    shown, uri, times = list(pool), (folder / "open.md").as_uri(), []
    with server:
        ask("initialize", {"capabilities": {}}, id=1)
        opened = {"uri": uri, "languageId": "markdown", "version": 0, "text": "\n\n".join(shown)}
        ask("textDocument/didOpen", {"textDocument": opened})
        for version, paragraph in enumerate(fresh, 1):
            shown[version] = paragraph
            change = {
                "textDocument": {"uri": uri, "version": version},
                "contentChanges": [{"text": "\n\n".join(shown)}],
            }
            started, before = time.perf_counter(), processor()
            ask("textDocument/didChange", change)
            times.append((time.perf_counter() - started, processor() - before))
    print(f"lsp, {len(fresh)} edits in {len(' '.join(shown).split()):,} words:")
    for unit, each in zip(("ms", "CPU ms"), zip(*times, strict=True), strict=True):
        print(f"  median {statistics.median(each) * 1000:.0f}, most {max(each) * 1000:.0f} {unit}")


if __name__ == "__main__":
    texts = paragraphs(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as scratch:
        project, cache = Path(scratch, "project"), Path(scratch, "cache")
        project.mkdir()
        cache.mkdir()
        (cache / "models").symlink_to(cache_folder() / "models")
        os.environ["PLAINSAY_CACHE"] = str(cache)
        second_check(texts[:OPEN_PARAGRAPHS], project)
        edits(texts[:OPEN_PARAGRAPHS], texts[OPEN_PARAGRAPHS:][:EDITS], project)
