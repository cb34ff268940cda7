import signal
import socket
import subprocess
import sys

import httpx2
from click.testing import CliRunner

from plainsay.cli.main import main


def test_serve_answers_on_loopback_until_interrupted(interpreter):
    command = [sys.executable, "-m", "plainsay", "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stderr if line.startswith("Workbench:")).split()[1]
            models = httpx2.get(f"{url}api/models", timeout=60, trust_env=False).json()
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()
    assert url.startswith("http://127.0.0.1:")
    expected = interpreter.versions("finder", "judge", "proposer", "grader")
    assert (models, server.returncode) == (expected, 0)


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", "--no-open", "--port", port])
    assert (result.exit_code, "choose another --port" in result.stderr) == (1, True)


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[serve]"' in CliRunner().invoke(main, ["serve", "--no-open"]).stderr
