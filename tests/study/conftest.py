import base64
import json
import re

import pytest
from click.testing import CliRunner

from plainsay import Metaphor, NotEnglishError
from plainsay.cli.main import main
from plainsay.pipeline.options import Options

# The lemma, the kind and the domains of each form.
LISTED = {
    "flood": ("flood", "noun", "water", "migration"),
    "floods": ("flood", "noun", "water", "migration"),
    "flooded": ("flood", "verb", "water", "migration"),
    "fight": ("fight", "verb", "war", "poverty"),
    "fought": ("fight", "verb", "war", "poverty"),
    "path": ("path", "noun", "journey", "economy"),
    "lost heart": ("lose heart", "idiom", "body", "emotion"),
    "loses heart": ("lose heart", "multi-word", "body", "emotion"),
}


def marks_in(text):
    marks = []
    for match in re.finditer(rf"\b({'|'.join(LISTED)})\b", text):
        lemma, kind, source, target = LISTED[match[0]]
        marks.append(
            {"start": match.start(), "end": match.end(), "text": match[0], "score": 0.9}
            | {"novelty": len(match[0]) / 20, "kind": kind, "lemma": lemma}
            | {"source_domain": source, "target_domain": target}
        )
    return marks


class Listed(Options):
    """Stands in for the models. Below sensitivity 1 it passes over "path"."""

    read = None

    def versions(self, *stages):
        return dict.fromkeys(stages, "listed-1")

    def name_domains(self, text, spans):
        return [LISTED.get(text[start:end], ("", "", "shape", "time"))[2:] for start, end in spans]

    def find_many(self, texts, all_words=False, keep_going=False):
        for text in texts:
            self.read.append(text)
            marks = [m for m in marks_in(text) if self.sensitivity == 1 or m["text"] != "path"]
            found = [Metaphor(**mark) for mark in marks]
            yield NotEnglishError("The text is not English.") if "Bonjour" in text else found


@pytest.fixture
def read(monkeypatch):
    """The texts that the stand-in has been given."""
    monkeypatch.setattr(Listed, "read", [])
    return Listed.read


@pytest.fixture
def listed(read):
    return Listed(sensitivity=1, domains=True)


@pytest.fixture
def cli(monkeypatch, tmp_path, read):
    def invoke(*arguments, pipe=None, status=0):
        result = CliRunner().invoke(main, arguments, pipe, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    monkeypatch.setattr("plainsay.pipeline.interpreter.Interpreter", Listed)
    monkeypatch.chdir(tmp_path)
    return invoke


@pytest.fixture
def saved():
    """Makes a row of saved results."""
    return lambda text, **fields: {**fields, "text": text, "metaphors": marks_in(text)}


@pytest.fixture
def review(tmp_path):
    """Writes a review of a text or a table. `changes` has new fields for marks, by their words."""

    def write(name, texts, changes=None, table=None, added=(), **more):
        passages = []
        for record, text in enumerate(texts):
            marks = [
                m | {"origin": "model"} | (changes or {}).get(m["text"], {}) for m in marks_in(text)
            ]
            for words in filter(text.__contains__, added):
                at = text.index(words)
                marks.append({"start": at, "end": at + len(words), "origin": "user"})
            marks.sort(key=lambda mark: mark["start"])
            passages.append(
                {"record": record, "start": 0, "text": text, "read": True, "marks": marks}
            )
        file = base64.urlsafe_b64encode((table or texts[0]).encode()).decode()
        content = {"format": "plainsay-review", "version": 2, "name": "t.csv" if table else "t.txt"}
        (path := tmp_path / name).write_text(
            json.dumps(content | {"file": file, "passages": passages} | more)
        )
        return path

    return write
