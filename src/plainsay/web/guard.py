"""Keeps other sites' pages away from the server, and the workbench away from other sites."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
# Swagger UI starts from an inline script, and draws its icons from data: addresses.
_DOCS_POLICY = _POLICY.replace("'self'", "'self' 'unsafe-inline' data:")


class Guard:
    """`names` are the host names, besides localhost, by which the server may be called."""

    def __init__(self, app: ASGIApp, names: Collection[str], most_bytes: int) -> None:
        # A body of undeclared length is counted as it arrives.
        self._app = RequestBodyLimitMiddleware(app, most_bytes)
        self._names = {"localhost", *(name.lower() for name in names)}
        self._most_bytes = most_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_docs = scope["path"] == "/docs"
                headers["Content-Security-Policy"] = _DOCS_POLICY if is_docs else _POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                # The page's scripts must never be older than the server.
                headers["Cache-Control"] = "no-cache"
            await send(message)

        answer = self._refusal(Headers(scope=scope)) or self._app
        await answer(scope, receive, send_with_policy)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "").lower()
        if not self._answers_to(host):
            return _refuse(403, f"To call the server {host!r}, start it with --allow-host.")
        # Browsers name the calling page on every POST. Other programs send no Origin.
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return _refuse(403, "Requests from other sites' pages are refused.")
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._most_bytes:
            return _refuse(
                413,
                f"The request is over {self._most_bytes / 10**6:g} MB. Send it in parts, or "
                "start the server with a larger --max-request-mb.",
            )
        return None

    def _answers_to(self, host: str) -> bool:
        """Another site can point its own name at this machine, but cannot own an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False


def _refuse(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status)
