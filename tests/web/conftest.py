import os
import re
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import httpx2
import pytest
import uvicorn

from plainsay import Explanation, Grade, InputError, Metaphor, NotEnglishError, Paraphrase
from plainsay.pipeline.batching import run_batched
from plainsay.pipeline.options import Options
from plainsay.results import Paraphrases
from plainsay.text.checks import check_text
from plainsay.text.edits import apply_edits, edit_for
from plainsay.web.app import create_app

REPLACEMENTS = {
    "soared": ["rose", "increased"],
    "stirred": ["caused", "provoked"],
    "flood": ["abundance", "lot"],
    "fox": ["trickster"],
}
# "fox" has no known meaning, and "mouse" is a term, which only a high sensitivity marks.
MEANINGS = {
    "soared": "go up fast",
    "stirred": "bring about",
    "flood": "a very large number",
    "mouse": "a pointing device",
    "time flies": "time passes quickly",
}


class ListedWords(Options):
    """Stands in for the models. It waits at `gate` before it reads a text that says "slowly"."""

    def __init__(self):
        self.gate = threading.Event()
        self.gate.set()

    def with_options(self, **changes):
        if changes.get("deep"):
            raise InputError("This server has no deep model.")
        return super().with_options(**changes)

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
        words = [*REPLACEMENTS.get(text[start:end].lower(), []), "changed"][:top]
        ranked = tuple(
            Paraphrase(word, 0.9 / rank, None, (f"Our corpus says {word}.",))
            for rank, word in enumerate(words, 1)
        )
        meaning = MEANINGS.get(text[start:end].lower())
        if meaning and "deep" in self.switched_on():
            meaning += ", deep down"
        marked = Metaphor(start, end, text[start:end], 1, 0, "word", ranked, meaning=meaning)
        if self.domains:
            marked = replace(marked, source_domain="height", target_domain="money")
        return Paraphrases(marked)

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
        words = [*REPLACEMENTS] if self.sensitivity > 0.2 else ["fox"]
        words += ["in"] * all_words + ["mouse"] * (self.sensitivity > 0.8)
        return [
            Metaphor(
                *(*match.span(), match[0], 0.9, 0.1, "term" if match[0] == "mouse" else "verb"),
                lemma=match[0].lower().removesuffix("ed"),
            )
            for match in re.finditer(rf"(?i)\b({'|'.join(words)})\b", text)
        ]

    def _explain(self, text):
        def explained(metaphor):
            found = self.paraphrase(text, metaphor.start, metaphor.end).metaphor
            sure = metaphor.text not in ("fox", "mouse")
            own = {name: getattr(metaphor, name) for name in ("score", "novelty", "kind", "lemma")}
            return replace(found, paraphrases=found.paraphrases[:-1], sure=sure, **own)

        metaphors = tuple(map(explained, self._find(text)))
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


# No name resolves, so neither the page nor the browser can reach another machine.
BROWSERS = {
    "chromium": (
        ["chromium", "chromium-browser", "google-chrome"],
        {
            "args": [
                "--disable-gpu",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ]
        },
    ),
    "firefox": (
        ["firefox-esr", "firefox"],
        {
            "channel": "moz-firefox",  # An ordinary Firefox, driven by WebDriver BiDi.
            "firefox_user_prefs": {"network.dns.disabled": True, "network.proxy.type": 0},
        },
    ),
}


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    name, variable = request.param, f"PLAINSAY_{request.param.upper()}"
    programs, options = BROWSERS[name]
    path = os.environ.get(variable) or next(filter(None, map(shutil.which, programs)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{name.title()} is not installed. Put it on PATH, or name it in {variable}.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright[name].launch(executable_path=path, **options) as launched,
    ):
        yield launched


@pytest.fixture
def page(browser, url):
    """The start page. A script error, or a request to another host, fails the test."""
    faults = []
    with browser.new_context(base_url=url) as context:
        context.on("request", lambda r: is_local(r.url) or faults.append(r.url))
        context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        context.on("weberror", lambda e: e.error.name == "Error" or faults.append(e.error.stack))
        made = context.new_page()
        made.goto("/")
        yield made
    assert faults == []


def is_local(address):
    return "//127.0.0.1:" in address or address.startswith("data:")


@pytest.fixture
def user(page):
    return User(page)


class User:
    """What the page's tests do again and again."""

    TEXT = "😀 Prices soared after a flood of orders.\n\nHe is a fox, and time flies."

    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def marks(self, state=""):
        return self.page.locator(f"#passages .mark{state}")

    def paste(self, text=TEXT, purpose="Review and rewrite", wait=True):
        self.page.get_by_label(purpose).check()
        self.page.get_by_label("Your text").fill(text)
        self.button("Find metaphors").click()
        if wait:
            self.wait_until_read()

    def wait_until_read(self):
        self.page.locator("#tally[aria-busy=false]").wait_for()

    def drop(self, name, content):
        self.page.get_by_label("Review and rewrite").check()
        self.page.evaluate(
            """([name, content]) => {
                const dataTransfer = new DataTransfer();
                const bytes = Number.isInteger(content) ? new Uint8Array(content) : content;
                dataTransfer.items.add(new File([bytes], name));
                dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
            }""",
            [name, content],
        )

    def download(self, button):
        """The name and text of the file that the button gives."""
        if self.page.context.browser.browser_type.name == "chromium":
            with self.page.expect_download() as download:
                self.button(button).click()
            return download.value.suggested_filename, download.value.path().read_text("utf-8")
        # Playwright loses track of Firefox's downloads, so the file is taken at its link.
        self.page.evaluate(
            """() => {
                let blob;
                URL.createObjectURL = (given) => ((blob = given), "blob:");
                window.downloaded = null;
                HTMLAnchorElement.prototype.click = async function () {
                    window.downloaded = [this.download, await blob.text()];
                };
            }"""
        )
        self.button(button).click()
        for _ in range(300):
            if downloaded := self.page.evaluate("window.downloaded"):
                return downloaded
            self.page.wait_for_timeout(100)
        pytest.fail(f"{button} gave no file.")

    def export(self, button="Export document"):
        return self.download(button)[1]

    def reload(self):
        self.page.locator("#saved", has_text="Kept in this browser").wait_for(state="attached")
        self.page.reload()
        self.page.locator("#passages p").first.wait_for()

    def on_a_phone(self):
        self.page.set_viewport_size({"width": 390, "height": 750})
