"""Debian's searx for the real protocol, and a stub for the failures that it cannot produce."""

import os
import socket
import sqlite3
import time
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import pytest

from plainsay.errors import InputError, ServiceError
from plainsay.patterns.pairs import Pair, noun_terms, verb_terms
from plainsay.patterns.systems import Miner
from plainsay.search.engine import open_engine, open_index
from plainsay.search.queries import Blank, Contexts, Near, Term
from plainsay.search.searcher import searcher
from plainsay.search.searxng import query_texts

pytestmark = pytest.mark.usefixtures("web_cache")
TREATY = Contexts((noun_terms("treaty"),))
PAGES = [
    "They succeeded in mending their marriage.",
    "We succeeded in saving their marriage.",
    "Nobody succeeded in repairing their marriage.",
    "He was mending ... their marriage was over.",
    "It needs mending. Their marriage does not.",
    "A marriage is hard work and often needs a great deal of mending.",
    *(f"Page {number} is about a treaty." for number in range(25)),
    *(f"Tailor {number} will mend, save or repair a coat." for number in range(6)),
    *(f"Marriage {number} was happy." for number in range(6)),
]
FOUND = {"results": [{"url": "a", "content": "A treaty was signed."}], "unresponsive_engines": []}
BLOCKED = {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}
WITHOUT_GOOGLE = {**BLOCKED, "results": FOUND["results"]}


@pytest.fixture(scope="module")
def web(searx):
    url, database = searx
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("drop table if exists docs")
        connection.execute(
            "create virtual table docs using fts5(url unindexed, title unindexed, content)"
        )
        rows = [(f"https://pages.example/{at}", "Page", text) for at, text in enumerate(PAGES)]
        connection.executemany("insert into docs values (?, ?, ?)", rows)
    return f"searxng+{url}?pause=0"


@pytest.fixture
def stub(serve):
    """An engine whose server gives these replies in turn, then repeats the last."""

    def start(*replies, options="pages=1&pause=0"):
        def answer(request):
            asked.append(dict(parse_qsl(urlsplit(request.path).query)))
            return replies[min(len(asked), len(replies)) - 1]

        asked = []
        return open_engine(f"searxng+{serve(answer)}?{options}"), asked

    return start


def test_near_misses_and_ellipses_do_not_get_past_the_matcher(web):
    engine, query = open_engine(web), Near(verb_terms("mend"), noun_terms("marriage"))
    assert len(engine.fetch(query, 50)) > 3
    assert [hit.sentence.text for hit in searcher(engine)(query, 50)] == [PAGES[0]]


@pytest.mark.parametrize(
    ("pages", "limit", "sentences", "requests"), [(9, 99, 25, 4), (2, 99, 20, 2), (9, 10, 10, 1)]
)
def test_paging_stops_at_the_end_the_cap_or_the_limit(web, pages, limit, sentences, requests):
    engine = open_engine(f"{web}&pages={pages}")
    assert (len(engine.fetch(TREATY, limit)), engine.requests_made) == (sentences, requests)


def test_the_whole_method_runs_on_the_web_and_then_from_the_cache(web):
    pair = Pair("mend", "marriage", "object")
    trace = Miner(web).trace(pair)
    assert set(trace.ranking) == {"save", "repair"}
    assert Miner(f"{web}&budget=0").trace(pair) == trace
    with pytest.raises(ServiceError, match="budget of 0"):
        Miner(f"{web}&budget=0&days=0").trace(pair)


def test_a_spent_budget_is_an_error_and_the_next_run_goes_on(web):
    with pytest.raises(ServiceError, match="budget of 2"):
        open_engine(f"{web}&pages=9&budget=2").fetch(TREATY, 99)
    assert len(open_engine(f"{web}&pages=9&budget=2").fetch(TREATY, 99)) == 25


def test_queries_are_spelled_out_and_carry_no_commands():
    texts = query_texts(Near(verb_terms("mend"), noun_terms("marriage")))
    assert {'"mending * * * marriage"', '"mended * * * marriages"'} <= set(texts)
    blank = Blank((Term.like("succeeded"), Term.like("in")), (Term.like('!!g :fr "x'),))
    assert query_texts(blank) == ['"succeeded in * g fr x"']


def test_passing_failures_are_retried_with_longer_waits(stub, monkeypatch):
    waits = []
    monkeypatch.setattr("plainsay.search.searxng.time.sleep", waits.append)
    replies = (429, b"slow down"), (503, b""), (500, b""), (200, FOUND)
    engine, asked = stub(*replies, options="pages=1&engines=google")
    assert engine.fetch(TREATY, 5) == ["A treaty was signed."]
    assert waits == [3, 9, 27]
    sent = {"q": '"treaty"', "format": "json", "language": "en", "pageno": "1", "engines": "google"}
    assert asked == [sent] * 4


@pytest.mark.parametrize(
    ("reply", "message", "tries"),
    [
        ((200, BLOCKED), "google timed out or blocked it", 8),
        ((429, b"Too Many Requests"), "limiter", 4),
        ((500, {"error": "search error"}), "answered 500", 4),
        ((403, b"<html>"), "search.formats", 1),
        ((302, b"", ("Location", "/elsewhere")), "answered 302", 1),
        ((200, b"<html>"), "did not answer as SearXNG does", 1),
        ((200, []), "did not answer as SearXNG does", 1),
    ],
)
def test_a_failed_search_is_an_error_and_is_not_cached(stub, web_cache, reply, message, tries):
    engine, asked = stub(reply)
    with pytest.raises(ServiceError, match=message):
        Miner(engine).trace(Pair("mend", "marriage", "object"))
    assert len(asked) == tries
    assert not web_cache.exists()


def test_no_hits_are_cached_for_longer_than_a_partial_answer(stub, web_cache):
    engine, asked = stub((200, WITHOUT_GOOGLE), (200, {"results": []}))

    def hits_after(days):
        for path in web_cache.rglob("*.json"):
            os.utime(path, (time.time() - days * 86400,) * 2)
        return len(engine.fetch(TREATY, 5))

    assert [hits_after(days) for days in (0, 0.5, 2, 2)] == [1, 1, 0, 0]
    assert len(asked) == 2


def test_an_empty_page_beside_a_suspended_engine_is_no_hits(stub, caplog):
    engine, asked = stub((200, BLOCKED), (200, WITHOUT_GOOGLE), (200, BLOCKED))
    for noun in "treaty", "pact", "treaty":
        assert engine.fetch(Contexts((noun_terms(noun),)), 5) == []
    assert [each["q"] for each in asked] == ['"treaty"', "water", '"pact"']
    assert caplog.text.count("no answer from 'google'") == 1


def test_an_empty_page_from_a_passing_timeout_is_asked_for_again(stub):
    engine, asked = stub((200, BLOCKED), (200, FOUND))
    assert engine.fetch(TREATY, 5) == ["A treaty was signed."]
    assert [each["q"] for each in asked] == ['"treaty"', "water", '"treaty"']


def test_losing_the_last_working_engine_is_an_error(stub):
    both = {"results": [], "unresponsive_engines": [["google", "CAPTCHA"], ["brave", "timeout"]]}
    engine, _ = stub((200, WITHOUT_GOOGLE), (200, both))
    assert engine.fetch(TREATY, 5)
    with pytest.raises(ServiceError, match="brave timed out"):
        engine.fetch(Contexts((noun_terms("pact"),)), 5)


def test_a_damaged_cache_entry_is_fetched_again(stub, web_cache):
    engine, _ = stub((200, FOUND))
    engine.fetch(TREATY, 5)
    next(web_cache.rglob("*.json")).write_text('{"a": "cut sho')
    assert engine.fetch(TREATY, 5) == ["A treaty was signed."]


@pytest.mark.parametrize("form", ["searxng+{}?pause=0", "opensearch+{}/speeches"])
def test_a_server_that_is_down_is_an_error(form):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(ServiceError, match="failed"):
            open_engine(form.format(f"http://127.0.0.1:{unheard.getsockname()[1]}")).fetch(
                TREATY, 5
            )


def test_a_snippet_is_one_context_only_when_asked_for(stub):
    engine, _ = stub((200, {"results": [{"url": "a", "content": "A treaty came. It held."}]}))
    assert engine.fetch(TREATY, 5) == ["A treaty came.", "It held."]
    assert engine.fetch(Contexts(TREATY.parts, snippets=True), 5) == ["A treaty came. It held."]


def test_the_web_cannot_be_indexed_into(stub):
    engine, _ = stub((200, FOUND))
    with pytest.raises(InputError, match="not a web search"):
        open_index(f"searxng+{engine.name}", create=True)
