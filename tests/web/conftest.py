import os
import re
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
import uvicorn

from plainsay import Explanation, Grade, InputError, Metaphor, NotEnglishError, Paraphrase
from plainsay.pipeline.batching import run_batched
from plainsay.pipeline.options import Options
from plainsay.text.checks import check_text
from plainsay.text.edits import apply_edits, edit_for
from plainsay.web.app import create_app

MEANINGS = {
    "soared": ["rose", "increased"],
    "stirred": ["caused", "provoked"],
    "flood": ["abundance", "lot"],
    "fox": ["trickster"],
}


class ListedWords(Options):
    """Stands in for the models. It waits at `gate` before it reads a text that says "slowly"."""

    def __init__(self):
        self.gate = threading.Event()
        self.gate.set()

    def versions(self, *stages):
        return {stage: f"listed-{stage}" for stage in stages}

    def find_many(self, texts, all_words=False, keep_going=False):
        return self._run(texts, self._check, lambda text: self._find(text, all_words), keep_going)

    def explain_many(self, texts, keep_going=False):
        return self._run(texts, self._check, self._explain, keep_going)

    def paraphrase_many(self, spans, top=10, keep_going=False):
        return self._run(spans, self._check_span, lambda s: self.paraphrase(*s, top), keep_going)

    def grade_many(self, pairs, keep_going=False):
        return self._run(pairs, tuple, lambda pair: self.grade(pair[0], pair[1:])[0], keep_going)

    def paraphrase(self, text, start, end, top=10):
        self._check_span((text, start, end))
        words = [*MEANINGS.get(text[start:end].lower(), []), "changed"][:top]
        grades = {words[0]: 3.5}
        return [Paraphrase(w, 0.5, grades.get(w), (f"Our corpus says {w}.",)) for w in words]

    def grade(self, text, candidates):
        return [Grade(c, 1.2 if "banana" in c else 3.7, "banana" not in c) for c in candidates]

    def _run(self, items, check, answer, keep_going):
        return run_batched(items, check, len, lambda batch: map(answer, batch), keep_going)

    def _check(self, text):
        if "Bonjour" in check_text(text):
            raise NotEnglishError("The text is not English.")
        if "slowly" in text:
            assert self.gate.wait(60)
        return text

    def _check_span(self, span):
        if not 0 <= span[1] < span[2] <= len(span[0]):
            raise InputError("The span lies outside the text.")
        return span

    def _find(self, text, all_words=False):
        matches = re.finditer(rf"(?i)\b({'|'.join([*MEANINGS, *['in'] * all_words])})\b", text)
        return [Metaphor(*match.span(), match[0], 0.9, 0.1, "verb") for match in matches]

    def _explain(self, text):
        metaphors = tuple(
            Metaphor(
                *(m.start, m.end, m.text, m.score, m.novelty, m.kind),
                paraphrases=tuple(self.paraphrase(text, m.start, m.end)[:-1]),
                sure=m.text != "fox",
            )
            for m in self._find(text)
        )
        edits = [edit_for(text, m.start, m.end, m.paraphrases[0].text) for m in metaphors if m.sure]
        return Explanation(text, metaphors, apply_edits(text, edits), tuple(edits))


@contextmanager
def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    """Starts an application on a free loopback port, and gives its address."""
    with ExitStack() as stack:
        yield lambda app: stack.enter_context(serving(app))


@pytest.fixture(scope="session")
def listed():
    return ListedWords()


@pytest.fixture(scope="session")
def url(listed):
    with serving(create_app(listed, allowed_hosts=["Desk"], most_bytes=12_000_000)) as address:
        yield address


@pytest.fixture(scope="session")
def client(url):
    with httpx2.Client(base_url=url, trust_env=False, timeout=60) as made:
        yield made


@pytest.fixture(scope="module")
def chromium():
    path = os.environ.get("PLAINSAY_CHROMIUM") or shutil.which("chromium")
    path = path or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("Chromium is not installed. Put it on PATH, or name it in PLAINSAY_CHROMIUM.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    # No name resolves, so neither the page nor the browser can reach another machine.
    flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*flags, "--no-proxy-server"])


@pytest.fixture
def page(chromium, url):
    """The start page. A script error, or a request to another host, fails the test."""
    faults = []
    with chromium.new_context(base_url=url) as context:
        context.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        context.on("weberror", lambda e: e.error.name == "Error" or faults.append(e.error.stack))
        made = context.new_page()
        made.goto("/")
        yield made
    assert faults == []
