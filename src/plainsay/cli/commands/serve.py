"""The serve command."""

import socket
import threading
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import click

from plainsay.cli.options import build_interpreter, interpreter_options
from plainsay.errors import InputError, needs_extra


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    show_default=True,
    help="The browser keeps your reviews for one port. 0 takes any free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. The server has no password.",
)
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="Also answer to this host name, as behind a proxy. Can be repeated.",
)
@click.option(
    "--max-request-mb",
    type=click.IntRange(1),
    default=64,
    show_default=True,
    metavar="N",
    help="Refuse larger requests. A document may be a quarter of this.",
)
@click.option("--open/--no-open", "opens", default=True, help="Open the page in your browser.")
@interpreter_options()
def serve(
    port: int,
    host: str,
    allowed_hosts: tuple[str, ...],
    max_request_mb: int,
    opens: bool,
    settings: dict[str, Any],
) -> None:
    """Open the workbench page, and serve the JSON API, until Ctrl-C.

    \b
    plainsay serve
    plainsay serve --corpus my-index --no-open
    """
    with needs_extra("serve"):
        import uvicorn

        from plainsay.web.app import create_app

    with _listen(host, port) as listener:
        interpreter = build_interpreter(settings)
        # Download and load the models now, where a progress bar or an error can be seen.
        click.echo("Loading the models...", err=True)
        interpreter.explain("Prices soared.")
        interpreter.paraphrase("Prices [soared].")
        app = create_app(
            interpreter, allowed_hosts=(host, *allowed_hosts), most_bytes=max_request_mb * 10**6
        )
        url = _announce(listener)
        if opens:
            # Starting a browser can block until it is closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", proxy_headers=False)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host} port {port}: {error.strerror}. If plainsay is not already "
            "serving there, choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, each answer on a reused one waits about 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    address = ip_address(host)
    if not address.is_loopback:
        click.echo("Warning: anyone who can reach this address can use the server.", err=True)
    name = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    url = f"http://{name}:{port}/"
    click.echo(f"Workbench: {url}\nJSON API:  {url}docs\nPress Ctrl-C to stop.", err=True)
    return url
