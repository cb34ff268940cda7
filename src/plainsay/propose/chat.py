"""Paraphrases from a chat model, through an OpenAI-compatible endpoint that the user names."""

import ipaddress
import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import requests
import tenacity

from plainsay.errors import InputError, ServiceError
from plainsay.propose.chat_wording import messages_for, replacements_in, still_reasoning
from plainsay.protocols import Slot
from plainsay.results import Paraphrase

KEY_VARIABLE = "PLAINSAY_API_KEY"
_CONNECT_SECONDS = 10
_MOST_TOKENS = 150
_MOST_BYTES = 1_000_000
_TRIES = 3
_LONGEST_WAIT = 30
_BUSY = (429, 502, 503, 504)
_REMEDIES = {
    401: f"Set {KEY_VARIABLE} to a key that it accepts.",
    403: f"Check that the key in {KEY_VARIABLE} may use this model.",
    404: "Check the address (it usually ends in /v1) and the model's name.",
}


class ChatProposer:
    """Sends one request for each span. Scores only follow the order of the model's answers.

    Args:
        endpoint: A base address, such as http://localhost:8080/v1.
        model: The model to ask for. By default, the endpoint's only one.
        timeout: The seconds for which the endpoint may stay silent.
    """

    def __init__(self, endpoint: str, model: str | None = None, *, timeout: float = 120) -> None:
        self.endpoint = _base_address(endpoint)
        self._model = model
        self._timeout = timeout
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": _MOST_TOKENS}

    @property
    def model(self) -> str:
        if not self._model:
            self._model = self._only_model()
        return self._model

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        found = {slot: self._ask(slot)[:top] for slot in dict.fromkeys(slots)}
        return [
            [Paraphrase(text, 1 / (rank + 1)) for rank, text in enumerate(found[slot], 1)]
            for slot in slots
        ]

    def _ask(self, slot: Slot) -> list[str]:
        answer, cut_short = self.complete(messages_for(slot))
        return replacements_in(answer, slot, cut_short)

    def complete(self, messages: list[dict[str, str]]) -> tuple[str, bool]:
        """The model's answer to these `messages`, and whether it was cut short."""
        request = {"model": self.model, "messages": messages}
        options = self._options
        status, body = self._send("chat/completions", request | options)
        if status == 400 and any(name in _complaint(body) for name in options):
            # OpenAI's reasoning models refuse both options, which other servers need.
            self._options = {}
            status, body = self._send("chat/completions", request)
        self._check(status, body)
        try:
            choice = json.loads(body)["choices"][0]
            answer = choice["message"].get("content") or ""
            cut_short = choice.get("finish_reason") == "length"
            unfinished = still_reasoning(answer) and cut_short  # It also refuses a non-text.
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise self._not_compatible() from error
        if unfinished and options:
            # A model that reasons first has spent the whole allowance before its answer.
            self._options = {}
            return self.complete(messages)
        return answer, cut_short

    def _only_model(self) -> str:
        status, body = self._send("models")
        self._check(status, body)
        try:
            names = [str(each["id"]) for each in json.loads(body)["data"] or ()]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise self._not_compatible() from error
        if len(names) != 1:
            some = ", ".join(repr(name[:60]) for name in names[:10])
            raise ServiceError(
                f"{self.endpoint} offers {len(names)} models ({some}). "
                "Name one with --endpoint-model."
            )
        return names[0]

    def _send(self, path: str, request: dict[str, Any] | None = None) -> tuple[int, bytes]:
        """The status and body of the answer, after waiting out a busy server."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_result(lambda answer: answer[0].status_code in _BUSY),
            stop=tenacity.stop_after_attempt(_TRIES),
            wait=_seconds_to_wait,
            retry_error_callback=_last_answer,
        )
        reply, body = retrying(self._send_once, f"{self.endpoint}/{path}", request)
        return reply.status_code, body

    def _send_once(
        self, url: str, request: dict[str, Any] | None
    ) -> tuple[requests.Response, bytes]:
        try:
            with requests.Session() as session:
                # Text meant for this machine must not leave it through a proxy.
                session.trust_env = not _is_loopback(urlsplit(url).hostname or "")
                with session.request(
                    "POST" if request else "GET",
                    url,
                    json=request,
                    auth=self._authorise,
                    timeout=(_CONNECT_SECONDS, self._timeout),
                    allow_redirects=False,
                    stream=True,
                ) as reply:
                    body = b""
                    for chunk in reply.iter_content(1 << 16):
                        body += chunk
                        if len(body) > _MOST_BYTES:
                            raise ServiceError(f"{self.endpoint} sent over {_MOST_BYTES:,} bytes.")
                    return reply, body
        except (requests.RequestException, ValueError) as error:
            raise ServiceError(
                f"{self.endpoint} did not answer ({type(error).__name__}). "
                "Check the address, and that the server is running."
            ) from error

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Passing this even with no key stops `requests` from taking a login from ~/.netrc."""
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _check(self, status: int, body: bytes) -> None:
        if status == 200:
            return
        if 300 <= status < 400:
            raise ServiceError(
                f"{self.endpoint} answered with a redirect ({status}). Text goes only to the "
                "address that you name, so give the final one."
            )
        complaint = _complaint(body)
        if self._key:
            complaint = complaint.replace(self._key, "[key]")
        said = f": {complaint[:200]!r}" if complaint else ""
        raise ServiceError(
            f"{self.endpoint} answered {status}{said}. {_REMEDIES.get(status, '')}".strip()
        )

    def _not_compatible(self) -> ServiceError:
        return ServiceError(
            f"{self.endpoint} did not answer as an OpenAI-compatible endpoint does. "
            "Check the address: it usually ends in /v1."
        )


def _last_answer(state: tenacity.RetryCallState) -> Any:
    return state.outcome and state.outcome.result()


def _seconds_to_wait(state: tenacity.RetryCallState) -> float:
    asked = _last_answer(state)[0].headers.get("Retry-After", "")
    return min(float(asked) if asked.isdecimal() else 2.0**state.attempt_number, _LONGEST_WAIT)


def _base_address(endpoint: str) -> str:
    """Messages leave the address out, in case a key was typed into it."""
    try:
        parts = urlsplit(endpoint.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("The endpoint must be an address such as http://localhost:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(f"The endpoint cannot hold a login, ? or #. Put a key in {KEY_VARIABLE}.")
    path = parts.path.rstrip("/")
    return f"{parts.scheme}://{parts.netloc}{(path or '/v1').removesuffix('/chat/completions')}"


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _complaint(body: bytes) -> str:
    """The message in an error answer. Servers nest it in different ways."""
    try:
        answer = json.loads(body)
        error = answer.get("error", answer)
        return str(error.get("message", "") if isinstance(error, dict) else error)
    except (ValueError, AttributeError, RecursionError):
        return ""
