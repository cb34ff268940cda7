import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from plainsay import Interpreter
from plainsay.cli.main import main
from plainsay.datasets import genres
from plainsay.datasets.domains import LabelledMark, read_written
from plainsay.domains import SOURCE_DOMAINS, TARGET_DOMAINS
from plainsay.domains.word_lists import source_words, target_words
from plainsay.errors import ModelError
from plainsay.evaluation.domains import judge, score_by_genre, score_sources
from plainsay.models.manifest import CARD, shipped_folder
from plainsay.pipeline.stages import Stages
from plainsay.rows import Task, run_rows

TEXT = "The minister weathered the storm, but the economy is on the rocks."


class Echo:
    """Names the span that it was asked about."""

    def tag(self, spans):
        return [(text[start:end], f"at {start}") for text, start, end in spans]


@pytest.fixture(scope="module")
def tagger(interpreter):
    return Stages(interpreter).tagger()


@pytest.fixture(scope="module")
def echoing():
    return Interpreter(domains=True, tagger=Echo())


def test_the_shipped_tagger_keeps_its_floor(tagger):
    sources, targets = judge(tagger, read_written("dev")).mean(axis=0)
    assert sources >= 0.75
    assert targets >= 0.75


def test_the_context_decides_the_target(tagger):
    texts = [
        "The country faces a wave of refugees seeking asylum.",
        "Doctors expect a wave of infections among patients.",
        "She felt a wave of grief and shame.",
    ]
    named = tagger.tag([(text, text.index("wave"), text.index("wave") + 4) for text in texts])
    assert named == [("water", "migration"), ("water", "health"), ("water", "emotion")]


def test_an_answer_does_not_depend_on_the_other_marks(tagger):
    spans = [mark[:3] for mark in read_written("dev")[:12]]
    assert tagger.tag(spans) == [tagger.tag([span])[0] for span in spans]
    assert tagger.tag([]) == []


@pytest.mark.parametrize("text", ["storm", "--", "😀", "x" * 5000, "big " * 2000, "ÆTHER <mask>"])
def test_any_span_gets_domains(tagger, text):
    ((source, target),) = tagger.tag([(text, 0, len(text))])
    assert source in SOURCE_DOMAINS
    assert target in TARGET_DOMAINS


def test_domains_change_nothing_else(interpreter, echoing):
    texts = [TEXT, "", "He spilled the beans."]
    for plain, tagged in zip(interpreter.find_many(texts), echoing.find_many(texts), strict=True):
        assert tagged == [
            replace(each, source_domain=each.text, target_domain=f"at {each.start}")
            for each in plain
        ]
    assert len(interpreter.find(TEXT)) >= 2


def test_explain_and_paraphrase_have_domains(echoing):
    explained = echoing.explain(TEXT).metaphors
    assert [each.source_domain for each in explained] == [each.text for each in echoing.find(TEXT)]
    (row,) = run_rows(echoing, Task("paraphrase"), [{"text": "Stop. Prices [soared]."}])
    assert (row["source_domain"], row["target_domain"]) == ("soared", "at 13")


def test_the_non_commercial_tagger_is_opened_only_on_request(tmp_path):
    interpreter = Interpreter(tagger=tmp_path)
    (row,) = run_rows(interpreter, Task("find"), [{"text": TEXT}])
    assert "source_domain" not in row["metaphors"][0]
    assert "tagger" not in interpreter.versions("finder")
    with pytest.raises(ModelError, match="not a model"):
        interpreter.with_options(domains=True).find(TEXT)


def test_results_name_the_tagger(echoing):
    assert echoing.versions("finder")["tagger"] == "Echo"


def test_a_tagger_of_other_domains_is_refused(tmp_path):
    folder = shutil.copytree(shipped_folder("tagger"), tmp_path / "tagger")
    card = json.loads((folder / CARD).read_text())
    card["settings"]["targets"].reverse()
    (folder / CARD).write_text(json.dumps(card))
    with pytest.raises(ModelError, match="other lists of domains"):
        Stages(Interpreter(tagger=folder)).tagger()


def test_the_readable_view_shows_domains():
    shown = CliRunner().invoke(main, ["find", "--domains", "The economy is in a tailspin."])
    assert "-> economy" in shown.output


def test_a_mark_with_no_acceptable_domain_counts_as_wrong():
    marks = [
        LabelledMark("fire", 0, 4, ("light", "fire"), ("at 0",), "news"),
        LabelledMark("water", 0, 5, (), ("time",), "news"),
    ]
    scores = {each.name: each.value for each in score_by_genre(Echo(), marks, 0)}
    assert scores["Source right"] == scores["Target right"] == 0.5
    assert scores["Source right, where a domain fits"] == 1
    trained = [LabelledMark("Fires", 0, 5, ("fire",), (), "news")]
    _, unseen = score_sources(Echo(), marks, trained, 0)
    assert (unseen.value, unseen.count) == (0, 1)


def test_labels_and_word_lists_use_the_listed_domains():
    rows = genres.read_labels("domains-train") + genres.read_labels("domains-test")
    rows += [mark._asdict() for mark in read_written("train") + read_written("dev")]
    assert {name for row in rows for name in row["sources"]} == set(SOURCE_DOMAINS)
    assert {name for row in rows for name in row["targets"]} == set(TARGET_DOMAINS)
    for listed, names in ((source_words(), SOURCE_DOMAINS), (target_words(), TARGET_DOMAINS)):
        assert {at for places in listed.places.values() for at in places} == set(range(len(names)))


def test_the_docs_explain_every_domain():
    page = (Path(__file__).parents[2] / "docs" / "domains.md").read_text("utf-8")
    for name, covers in (*SOURCE_DOMAINS.items(), *TARGET_DOMAINS.items()):
        assert f"| `{name}` | {covers} |" in page
