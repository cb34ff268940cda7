"""The client against scripted servers, for answers that a real one will not give on demand."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from plainsay.errors import InputError, ServiceError
from plainsay.propose.chat import ChatProposer
from plainsay.protocols import Slot

SLOT = Slot("Prices soared.", 7, 13, "verb")
# As vLLM gives it when the chat template holds the opening tag.
REASONING = "Hmm, let me see\nThe user wants plain words for a verb that is used of birds.\n\nSo"


def says(content, finish="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish}]}, {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers["Authorization"], json.loads(sent or "0")))
        status, body, headers = self.server.script.pop(0)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.delenv("PLAINSAY_API_KEY", raising=False)
    servers = []

    def serve(*script):
        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        server.script, server.seen = list(script), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def ask(server, model="m"):
    return [each.text for each in ChatProposer(server.url, model).propose([SLOT], 5)[0]]


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_asks_once_for_each_distinct_slot(serve, monkeypatch, path):
    server = serve(says("rose\nincreased\ngrew"))
    monkeypatch.setenv("PLAINSAY_API_KEY", "secret\n")
    first, second = ChatProposer(server.url + path, "m").propose([SLOT, SLOT], 2)
    assert first == second
    assert [each.text for each in first] == ["rose", "increased"]
    assert 1 >= first[0].score > first[1].score > 0
    [(where, key, request)] = server.seen
    assert (where, key, request["model"]) == ("/v1/chat/completions", "Bearer secret", "m")


def test_no_other_key_or_proxy_is_used(serve, monkeypatch):
    server, proxy = serve(says("rose")), serve(says("proxied"))
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "unrelated.invalid")
    assert ask(server) == ["rose"]
    assert server.seen[0][1] is None


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve(says("rose"))
    with pytest.raises(ServiceError, match="redirect"):
        ask(serve((307, b"", {"Location": elsewhere.url})))
    assert elsewhere.seen == []


def test_does_not_guess_among_models(serve):
    with pytest.raises(ServiceError, match=r"'a', 'b'.*--endpoint-model"):
        ask(serve((200, {"data": [{"id": "a"}, {"id": "b"}]}, {})), None)


def test_waits_out_a_busy_server_but_not_for_ever(serve):
    busy = 429, {"error": "slow down"}, {"Retry-After": "0"}
    assert ask(serve(busy, busy, says("rose"))) == ["rose"]
    with pytest.raises(ServiceError, match=r"429.*slow down"):
        ask(serve(busy, busy, busy))


@pytest.mark.parametrize(
    "first",
    [
        (400, {"error": {"message": "Unsupported parameter: 'max_tokens'"}}, {}),
        says(None, "length"),
        says("<think>Well", "length"),
        says(REASONING, "length"),
    ],
)
def test_a_reasoning_model_is_asked_again_without_limits(serve, first):
    server = serve(first, says("rose"))
    assert ask(server) == ["rose"]
    assert ["max_tokens" in request for *_, request in server.seen] == [True, False]


def test_reasoning_never_becomes_a_paraphrase(serve):
    assert ask(serve(says(REASONING, "length"), says(REASONING, "length"))) == []
    assert ask(serve(says(f"{REASONING}</think>\nrose\ngr", "length"))) == ["rose"]
    assert ask(serve(says("rose\ngrew\nrose\ngr", "length"))) == ["rose", "grew"]


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, b"<html>", "OpenAI-compatible"),
        (200, {"choices": []}, "OpenAI-compatible"),
        (200, says(7)[1], "OpenAI-compatible"),
        (200, b" " * 1_000_001, "over 1,000,000 bytes"),
        (404, b"", "ends in /v1"),
        (500, {"error": {"message": "out of memory"}}, "out of memory"),
        (401, {"error": {"message": "Wrong key secret"}}, r"Wrong key \[key\].*PLAINSAY_API_KEY"),
    ],
    ids=range(7),
)
def test_failures_are_service_errors(serve, monkeypatch, status, body, message):
    server = serve((status, body, {}))
    monkeypatch.setenv("PLAINSAY_API_KEY", "secret")
    with pytest.raises(ServiceError, match=message):
        ask(server)


@pytest.mark.parametrize("listening", [False, True])
def test_a_dead_or_silent_server(listening):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        proposer = ChatProposer(f"http://127.0.0.1:{ours.getsockname()[1]}", "m", timeout=0.1)
        with pytest.raises(ServiceError, match="did not answer"):
            proposer.propose([SLOT], 1)


@pytest.mark.parametrize(
    "address",
    ["", "host:80", "ftp://host", "http://[", "http://host:x", "http://me:pw@host", "http://h?pw"],
)
def test_a_bad_address_is_refused_without_being_repeated(address):
    with pytest.raises(InputError) as caught:
        ChatProposer(address)
    assert "pw" not in str(caught.value)
