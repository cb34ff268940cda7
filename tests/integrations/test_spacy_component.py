import itertools
import runpy
import tomllib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from plainsay import InputError, NotEnglishError
from plainsay.integrations import spacy_component

TESTS = Path(__file__).parents[1]
WordList = runpy.run_path(str(TESTS / "cli" / "word_list_interpreter.py"))["WordListInterpreter"]
TEXT = "😀 Prices soared in May, said the fox."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("plainsay", config=config)
    return nlp


@pytest.fixture
def word_list(monkeypatch):
    monkeypatch.setattr(spacy_component, "Interpreter", WordList)


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((TESTS.parent / "pyproject.toml").read_text("utf-8"))["project"]
    module, name = project["entry-points"]["spacy_factories"]["plainsay"].split(":")
    assert (module, hasattr(spacy_component, name)) == (spacy_component.__name__, True)


def test_results_are_on_the_doc_its_spans_and_its_tokens(word_list):
    doc = pipeline()(TEXT)
    spans = doc.spans["metaphors"]
    assert [(span.text, span.label_) for span in spans] == [("soared", "verb"), ("fox", "verb")]
    assert [span._.metaphor for span in spans] == doc._.metaphors
    assert doc._.metaphors[0].paraphrases[0].text == "rose"
    assert [token.text for token in doc if token._.metaphor] == ["soared", "fox"]
    assert doc._.rewritten == TEXT.replace("soared", "rose")


def test_a_metaphor_inside_a_token_keeps_its_own_offsets(word_list):
    doc = pipeline()("Write to fox@example.org")
    [span] = doc.spans["metaphors"]
    assert (span.text, span._.metaphor.text) == ("fox@example.org", "fox")


def test_find_takes_its_options(word_list):
    nlp = pipeline(command="find", all_words=True, options={"threads": 1})
    doc = nlp(TEXT)
    assert [span.text for span in doc.spans["metaphors"]] == ["soared", "in", "fox"]
    assert (doc._.rewritten, nlp.get_pipe("plainsay").interpreter.settings) == (
        None,
        {"threads": 1},
    )
    with pytest.raises(InputError, match="all_words"):
        pipeline(all_words=True)


def test_pipe_is_lazy_batched_and_in_order(word_list):
    taken = itertools.count()
    docs = pipeline().pipe(f"Row {n} soared." for n in taken)
    assert [next(docs)._.rewritten for _ in range(2)] == ["Row 0 rose.", "Row 1 rose."]
    assert 100 < next(taken) < 5000


def test_a_refused_text_goes_to_spacys_error_handler(word_list):
    nlp, texts = pipeline(), ["It soared.", "Bonjour", "", "It melted."]
    with pytest.raises(NotEnglishError):
        list(nlp.pipe(texts))
    refused = []
    nlp.set_error_handler(lambda name, component, docs, error: refused.extend(docs))
    assert [doc._.rewritten for doc in nlp.pipe(texts)] == ["It rose.", "", "It vanished."]
    assert [doc.text for doc in refused] == ["Bonjour"]


def test_docs_and_pipelines_can_be_saved(word_list, tmp_path):
    nlp = pipeline(command="find")
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    saved = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [restored] = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    assert restored._.metaphors == nlp(TEXT)._.metaphors != []
    assert restored.spans["metaphors"][0]._.metaphor.text == "soared"


def test_the_real_models_give_what_the_interpreter_does(interpreter):
    nlp, text = pipeline(), "The scandal torpedoed her campaign."
    nlp.get_pipe("plainsay").interpreter = interpreter
    [doc], expected = nlp.pipe([text]), interpreter.explain(text)
    assert [span.text for span in doc.spans["metaphors"]] == [m.text for m in expected.metaphors]
    assert doc._.rewritten == expected.rewritten
