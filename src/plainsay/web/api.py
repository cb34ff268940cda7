"""The five commands over HTTP, each for one input and for a batch of rows."""

import json
import time
from collections.abc import Callable, Coroutine, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, cast

from anyio import from_thread
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel

from plainsay.formats.tables.json_values import dump_json, load_json
from plainsay.pipeline.interpreter import Interpreter
from plainsay.pipeline.options import declared_options
from plainsay.results import Command
from plainsay.rows import STAGES, Task, run_rows
from plainsay.schema import Row
from plainsay.web import schemas

_TASK_OPTIONS = {"all_words", "top", "column"}
_SECONDS_BETWEEN_CHECKS = 0.05
_PROBLEMS = {
    403: "The request came from another site's page, or used an unknown host name.",
    413: "The request is too large.",
    422: "The input cannot be used.",
    503: "A model or a service is not available.",
}


@dataclass(frozen=True)
class _Route:
    summary: str
    single: type[BaseModel]
    batch: type[BaseModel]


_ROUTES: dict[Command, _Route] = {
    "explain": _Route(
        "Find the metaphors, their meanings and a rewrite",
        schemas.TextRequest,
        schemas.BatchRequest,
    ),
    "find": _Route("Mark the metaphors", schemas.FindRequest, schemas.FindBatchRequest),
    "paraphrase": _Route(
        "Rank literal paraphrases of a span",
        schemas.ParaphraseRequest,
        schemas.ParaphraseBatchRequest,
    ),
    "grade": _Route("Grade a paraphrase from 1 to 4", schemas.GradeRequest, schemas.BatchRequest),
    "rewrite": _Route("Make the metaphors plain", schemas.TextRequest, schemas.BatchRequest),
}


class EscapedJSON(JSONResponse):
    """Escapes all but ASCII, so that even a row with a broken character can be sent back."""

    def render(self, content: Any) -> bytes:
        return dump_json(content, separators=(",", ":")).encode()


class _ExactRequest(Request):
    """Keeps the numbers in users' rows as they were written."""

    async def json(self) -> Any:
        body = await self.body()
        return await run_in_threadpool(load_json, body.decode(json.detect_encoding(body)))


class _ExactRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_exactly(request: Request) -> Response:
            return await handle(_ExactRequest(request.scope, request.receive))

        return handle_exactly


def _while_wanted(rows: Iterable[Row], request: Request) -> Iterator[Row]:
    """Nothing else stops a worker thread when its client has gone."""
    checked = time.monotonic()
    for row in rows:
        if time.monotonic() - checked > _SECONDS_BETWEEN_CHECKS:
            if from_thread.run(request.is_disconnected):
                raise HTTPException(499, "The client closed the connection.")
            checked = time.monotonic()
        yield row


def api_routes(interpreter: Interpreter) -> APIRouter:
    router = APIRouter(
        prefix="/api",
        route_class=_ExactRoute,
        responses={
            status: {"model": schemas.Problem, "description": description}
            for status, description in _PROBLEMS.items()
        },
    )
    for command, route in _ROUTES.items():
        _add_command(router, interpreter, command, route)

    @router.get("/models", summary="Name the models", operation_id="models", tags=["server"])
    def models() -> dict[str, str]:
        return interpreter.versions(*STAGES["explain"])

    return router


def _add_command(
    router: APIRouter, interpreter: Interpreter, command: Command, route: _Route
) -> None:
    """Answers are returned as responses, which FastAPI does not validate a second time."""

    single_request = schemas.request_model(command, route.single)
    batch_request = schemas.request_model(command, route.batch, "Batch")
    answer = schemas.answer_model(command)
    options = {each.name for each in declared_options(command)}

    def asked(body: BaseModel) -> Interpreter:
        return interpreter.with_options(**body.model_dump(include=options, exclude_none=True))

    def task(body: BaseModel) -> Task:
        return Task(command, **body.model_dump(include=_TASK_OPTIONS))

    def single(body: single_request) -> EscapedJSON:  # type: ignore[valid-type]
        row = BaseModel.model_dump(body, exclude=_TASK_OPTIONS | options, exclude_none=True)
        return EscapedJSON(next(run_rows(asked(body), task(body), [row], keep_going=False)))

    def batch(body: batch_request, request: Request) -> EscapedJSON:  # type: ignore[valid-type]
        given = _while_wanted(cast(schemas.BatchRequest, body).rows, request)
        rows = list(run_rows(asked(body), task(body), given))
        return EscapedJSON({"rows": rows, "models": asked(body).versions(*STAGES[command])})

    router.post(
        f"/{command}",
        summary=route.summary,
        operation_id=command,
        tags=["one input"],
        response_model=answer,
    )(single)
    router.post(
        f"/{command}/batch",
        summary=route.summary,
        operation_id=f"{command}_batch",
        tags=["many rows"],
        response_model=schemas.Batch[answer],  # type: ignore[valid-type]
    )(batch)
