import json
import os
import random
import threading
import uuid
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests


def service(variable):
    if variable not in os.environ:
        in_ci = os.environ.get("CI") or os.environ.get("PLAINSAY_TEST_SERVICES")
        (pytest.fail if in_ci else pytest.skip)(f"{variable} is not set: source .ci/services")
    return os.environ[variable]


@pytest.fixture(scope="session")
def opensearch():
    return service("PLAINSAY_TEST_OPENSEARCH")


@pytest.fixture(scope="session")
def searx():
    """The server's address, and the database that it searches."""
    return service("PLAINSAY_TEST_SEARX"), service("PLAINSAY_TEST_SEARX_DATABASE")


@pytest.fixture
def index_name(opensearch):
    name = f"test-{uuid.uuid4().hex}"
    yield name
    requests.delete(f"{opensearch}/{name}", timeout=30)


@pytest.fixture
def web_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAINSAY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "web"


@pytest.fixture(scope="session")
def babble():
    """Seeded sentences from few words, so that most queries have many hits and near misses."""
    words = (
        "the the a their our , impose imposed imposing enforce enforced lift lifts take took "
        "brushed aside decision decisions life lives saved on firmly not"
    )
    rng = random.Random(0)
    return [" ".join(rng.choices(words.split(), k=rng.randint(2, 12))) + "." for _ in range(1500)]


@pytest.fixture
def serve():
    """Starts a loopback server. `answer(handler)` gives (status, body) or those and headers."""

    def start(answer, tls=None):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, body, *headers = answer(self)
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in [("Content-Type", "application/json"), *headers]:
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PUT = do_HEAD = respond

            def log_message(self, *arguments):
                pass

        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(server.shutdown)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    with ExitStack() as stack:
        yield start
