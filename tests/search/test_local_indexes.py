"""tantivy and a real OpenSearch, held to one contract."""

import base64
import json
import ssl
import subprocess
import sys

import pytest
import requests

from plainsay.errors import InputError, ServiceError
from plainsay.patterns.mining import Settings
from plainsay.patterns.pairs import Pair, noun_terms, verb_terms
from plainsay.patterns.systems import Miner
from plainsay.search import opensearch_index
from plainsay.search.engine import open_index
from plainsay.search.queries import Blank, Contexts, Near, Term
from plainsay.search.searcher import searcher
from plainsay.search.tokens import sentence_id, tokenize

THE, DECISION = Term.like("the"), noun_terms("decision")
QUERIES = [
    Near(verb_terms("impose"), DECISION),
    Near(DECISION, verb_terms("impose")),
    Near(verb_terms("save"), noun_terms("life")),
    Near(verb_terms("brush aside"), DECISION),
    Blank((), (THE, *DECISION)),
    Blank((*DECISION, THE), ()),
    Blank((THE,), (THE, *DECISION)),
    Blank((), DECISION),
    Contexts((DECISION,)),
    Contexts((verb_terms("brush aside"), DECISION)),
]


@pytest.fixture(params=["tantivy", "opensearch"])
def address(request, tmp_path):
    if request.param == "tantivy":
        return str(tmp_path / "index")
    server, name = map(request.getfixturevalue, ["opensearch", "index_name"])
    return f"opensearch+{server}/{name}"


def test_an_index_finds_just_what_reading_every_sentence_finds(address, babble):
    open_index(address, create=True).add(babble)
    search = searcher(open_index(address))
    for query in QUERIES:
        expected = {text for text in babble if query.spans(tokenize(text))}
        assert expected
        assert {hit.sentence.text for hit in search(query, 2000)} == expected


def test_adding_keeps_the_old_and_a_repeat_changes_nothing(address, babble, monkeypatch):
    monkeypatch.setattr("plainsay.search.tantivy_index._SAMPLE_PAGE", 400)
    monkeypatch.setattr("plainsay.search.opensearch_index._PAGE", 400)
    open_index(address, create=True).add(babble[:900] + babble[:1] * 3000)
    index = open_index(address, create=True)
    index.add(babble[600:])
    count = index.count()
    index.add(babble)
    assert index.count() == count
    assert list(index.sample()) == sorted(set(babble), key=sentence_id)


def test_preferences_are_stored_with_the_index_and_are_no_sentence(address):
    index = open_index(address, create=True)
    index.add(["They took the decision."])
    assert index.read_preferences() is None
    index.write_preferences("first")
    index.write_preferences("second")
    again = open_index(address)
    assert (again.read_preferences(), again.count()) == ("second", 1)


def test_a_missing_or_empty_index_is_an_error(address):
    with pytest.raises(InputError, match="plainsay corpus index"):
        open_index(address)
    open_index(address, create=True)
    with pytest.raises(InputError, match="holds no sentences"):
        open_index(address)


@pytest.mark.parametrize("snippets", [15, 500])
def test_both_back_ends_give_the_same_trace(tmp_path, opensearch, index_name, babble, snippets):
    addresses = [tmp_path / "index", f"opensearch+{opensearch}/{index_name}"]
    for address, sentences in zip(addresses, [babble, babble[::-1]], strict=True):
        open_index(address, create=True).add(sentences)
    pair, settings = Pair("impose", "decision", "object"), Settings(snippets=snippets)
    embedded, served = (Miner(each, settings=settings).trace(pair) for each in addresses)
    assert embedded.ranking
    assert embedded == served
    assert list(embedded.ranking) == list(served.ranking)


KILLED = """
import os, signal, sys
sys.modules["spacy"] = None
from plainsay.search import tantivy_index
from plainsay.search.engine import open_index

def sentences():
    for number in range(12_000):
        yield " ".join(f"{number}-{word}" for word in range(12))
    os.kill(os.getpid(), signal.SIGKILL)

# So small a heap that whole segments reach the disk before the end.
tantivy_index._WRITER_BYTES = 15_000_000
tantivy_index.tokenize = lambda text: type("Sentence", (), {"stems": text.split() * 8})
open_index(sys.argv[1], create=True).add(sentences())
"""


def test_a_killed_or_failed_run_leaves_the_old_index(tmp_path):
    open_index(tmp_path, create=True).add(["They took the decision."])
    files = set(tmp_path.rglob("*"))
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == -9
    assert set(tmp_path.rglob("*")) > files

    def failing():
        yield "This one is lost."
        raise InputError("bad row")

    with pytest.raises(InputError, match="bad row"):
        open_index(tmp_path, create=True).add(failing())
    assert list(open_index(tmp_path).sample()) == ["They took the decision."]
    open_index(tmp_path, create=True).add(["They lifted the decision."])
    assert open_index(tmp_path).count() == 2


def test_two_runs_cannot_write_at_once(tmp_path):
    def sentences():
        with pytest.raises(InputError, match="another run"):
            open_index(tmp_path, create=True).add(["A second run."])
        yield "The first run."

    open_index(tmp_path, create=True).add(sentences())
    assert list(open_index(tmp_path).sample()) == ["The first run."]


def test_a_folder_of_other_files_or_another_format_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="new or empty folder"):
        open_index(tmp_path, create=True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    open_index(tmp_path / "index", create=True)
    (tmp_path / "index" / "plainsay-index.json").write_text('{"format": 0}')
    with pytest.raises(InputError, match="another version"):
        open_index(tmp_path / "index")


def test_someone_elses_opensearch_index_is_not_written_to(opensearch, index_name):
    requests.put(f"{opensearch}/{index_name}", timeout=30).raise_for_status()
    with pytest.raises(InputError, match="did not make"):
        open_index(f"opensearch+{opensearch}/{index_name}", create=True)
    for ending in "", "/*", "/Upper":
        with pytest.raises(InputError, match="name of one index"):
            open_index(f"opensearch+{opensearch}{ending}")


@pytest.fixture
def relay(opensearch):
    def forward(request):
        headers = {"Content-Type": request.headers.get("Content-Type")}
        url = opensearch + request.path
        reply = requests.request(request.command, url, data=request.body, headers=headers)
        return reply.status_code, reply.content

    return forward


def test_opensearch_behind_tls_and_a_login(
    serve, relay, index_name, program, tmp_path, monkeypatch
):
    """conda-forge's server has no security plugin, so a proxy checks the login."""
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([program("openssl"), *make.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    wanted = "Basic " + base64.b64encode(b"ann:s3cret").decode()
    url = serve(lambda r: relay(r) if r.headers["Authorization"] == wanted else (401, {}), tls)

    address = f"opensearch+{url}/{index_name}"
    with pytest.raises(ServiceError, match="No trusted connection"):
        open_index(address, create=True)
    address += f"?ca={certificate}"
    with pytest.raises(ServiceError, match="refused the login") as refusal:
        open_index(address.replace("://", "://ann:guess@"), create=True)
    assert "guess" not in str(refusal.value)
    monkeypatch.setenv("PLAINSAY_OPENSEARCH_USER", "ann")
    monkeypatch.setenv("PLAINSAY_OPENSEARCH_PASSWORD", "s3cret")
    open_index(address, create=True).add(["They took the decision."])
    assert open_index(address).fetch(Contexts((DECISION,)), 5) == ["They took the decision."]


def test_a_partial_answer_or_a_refused_sentence_is_an_error(serve, relay, opensearch, index_name):
    damage = {}

    def damaged(request):
        status, body = relay(request)
        return status, {**json.loads(body), **damage} if "_search" in request.path else body

    index = open_index(f"opensearch+{serve(damaged)}/{index_name}", create=True)
    index.add(["They took the decision."])
    damage["_shards"] = {"failed": 1}
    with pytest.raises(ServiceError, match="only in part"):
        index.fetch(Contexts((DECISION,)), 5)
    requests.put(f"{opensearch}/{index_name}/_settings", json={"index.blocks.write": True})
    with pytest.raises(ServiceError, match="refused a sentence"):
        index.add(["They lifted the decision."])


def test_an_unassigned_shard_is_an_error(opensearch, index_name):
    # The one node may hold only one of the two shards.
    settings = {"number_of_shards": 2, "routing.allocation.total_shards_per_node": 1}
    body = {"settings": settings, "mappings": opensearch_index._MAPPINGS}
    url = f"{opensearch}/{index_name}"
    requests.put(f"{url}?timeout=2s", json=body, timeout=30).raise_for_status()
    with pytest.raises(ServiceError, match="missing shards"):
        open_index(f"opensearch+{url}", create=True).fetch(Contexts((DECISION,)), 5)


def test_the_block_that_a_full_disk_sets_is_not_called_a_bad_login(opensearch, index_name):
    def block(value):
        body = {"persistent": {"cluster.blocks.create_index": value}}
        requests.put(f"{opensearch}/_cluster/settings", json=body, timeout=30).raise_for_status()

    block(True)
    try:
        with pytest.raises(ServiceError, match=r"disks are nearly full.*create-index blocked"):
            open_index(f"opensearch+{opensearch}/{index_name}", create=True)
    finally:
        block(False)
