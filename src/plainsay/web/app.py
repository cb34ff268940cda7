"""The server as an ASGI application."""

import mimetypes
from collections.abc import Collection
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from plainsay.errors import InputError, PlainsayError
from plainsay.pipeline.interpreter import Interpreter
from plainsay.web.api import EscapedJSON, api_routes
from plainsay.web.guard import Guard
from plainsay.web.review import describe_invalid
from plainsay.web.study_api import add_study_routes
from plainsay.web.workbench import workbench_routes

_STATIC = Path(__file__).parent / "static"
# Python takes these from the Windows registry, where .js is often text/plain. Browsers then
# refuse the page's scripts.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}


def create_app(
    interpreter: Interpreter, *, allowed_hosts: Collection[str] = (), most_bytes: int = 64_000_000
) -> FastAPI:
    """The workbench page at /, the JSON API under /api, and its documentation at /docs.

    Args:
        interpreter: What answers. Its options are the defaults of every request.
        allowed_hosts: Host names, besides localhost, by which the server may be called.
        most_bytes: The size of the largest request.
    """
    for extension, media_type in _TYPES.items():
        mimetypes.add_type(media_type, extension)
    app = FastAPIOffline(
        title="plainsay",
        summary="Find the metaphors in English text and say what they mean in plain words.",
        description="Offsets count code points. Each answer repeats the fields of its input row.",
        version="1",
        redoc_url=None,
        favicon_url="static/icon.svg",
        exception_handlers={PlainsayError: _on_error, RequestValidationError: _on_invalid},
    )
    api = api_routes(interpreter)
    add_study_routes(api, interpreter)
    app.include_router(api)
    app.include_router(workbench_routes(interpreter, most_bytes))
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Guard, names=allowed_hosts, most_bytes=most_bytes)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    return app


async def _on_error(request: Request, error: PlainsayError) -> EscapedJSON:
    return EscapedJSON({"detail": str(error)}, 422 if isinstance(error, InputError) else 503)


async def _on_invalid(request: Request, error: RequestValidationError) -> EscapedJSON:
    """FastAPI's own answer would repeat the whole input."""
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        detail = f"The request is not valid JSON: {first['ctx']['error']}."
    elif len(first["loc"]) == 1:
        detail = "Send a JSON object, with the header Content-Type: application/json."
    else:
        detail = describe_invalid(first["loc"][1:], first["msg"])
    return EscapedJSON({"detail": detail}, 422)
