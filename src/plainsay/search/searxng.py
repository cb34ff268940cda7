"""The web, through the user's own SearXNG."""

import logging
import re
import threading
import time
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

import requests
import tenacity

from plainsay.errors import ServiceError
from plainsay.models.manifest import cache_folder
from plainsay.search.address import Address
from plainsay.search.queries import Contexts, Query, spellings
from plainsay.search.tokens import sentences_of
from plainsay.search.web_cache import Page, WebCache

_TRIES = 4
_TIMEOUT_SECONDS = 30
_ELLIPSIS = re.compile(r"\.\s?\.\s?\.|…")
# SearXNG reads a word that starts with !, : or < as a command, and a quote would end the phrase.
_SYNTAX = re.compile(r"[^\w\s'*-]")
# A word that every working engine has results for.
_PROBE = {"q": "water", "pageno": "1"}
# An answer that lacks an engine is kept long enough to resume a run, and then asked for again.
_PARTIAL_DAYS = 1
_log = logging.getLogger(__name__)


class _Reply(NamedTuple):
    page: Page
    unresponsive: frozenset[str]


class _PassingFailure(Exception):
    """A failure that another try may get past."""


class Searxng:
    def __init__(self, address: Address) -> None:
        self.name = address.url.removesuffix("/search")
        self._pages = int(address.number("pages", 2, least=1))
        self._budget = int(address.number("budget", 1000))
        self._pause = address.number("pause", 1)
        days, folder = address.number("days", 30), cache_folder() / "web"
        self._cache = WebCache(folder, days)
        self._partial_cache = WebCache(folder / "partial", min(days, _PARTIAL_DAYS))
        # The engines that were missing from the last reply in which others had results.
        self._down: frozenset[str] = frozenset()
        self._reported: set[str] = set()
        self._parameters = {"format": "json", "language": "en"}
        if "engines" in address.options:
            self._parameters["engines"] = address.options["engines"]
        self._session = requests.Session()
        self._session.auth = address.login
        self._one_at_a_time = threading.Lock()
        self.requests_made = 0

    def fetch(self, query: Query, limit: int) -> list[str]:
        # Taking a sentence from each spelling in turn keeps one inflection from filling the limit.
        whole = isinstance(query, Contexts) and query.snippets
        turns = zip_longest(*(self._sentences(text, whole) for text in query_texts(query)))
        found: dict[str, None] = {}
        for sentence in filter(None, chain.from_iterable(turns)):
            found[sentence] = None
            if len(found) == limit:
                break
        return list(found)

    def _sentences(self, text: str, whole_snippets: bool) -> Iterator[str]:
        seen: set[str] = set()
        for number in range(1, self._pages + 1):
            page = self._page({**self._parameters, "q": text, "pageno": str(number)})
            new = [snippet for url, snippet in page.items() if url not in seen]
            if not new:  # There is no hit count and no "more pages" flag.
                return
            seen.update(page)
            for snippet in new:
                sentences = chain.from_iterable(map(sentences_of, _ELLIPSIS.split(snippet)))
                yield from [" ".join(sentences)] if whole_snippets else sentences

    def _page(self, parameters: dict[str, str]) -> Page:
        request = self.name, parameters
        for cache in self._cache, self._partial_cache:
            if (page := cache.get(request)) is not None:
                return page
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingFailure),
            stop=tenacity.stop_after_attempt(_TRIES),
            wait=tenacity.wait_exponential(3 * self._pause, exp_base=3),
            reraise=True,
        )
        with self._one_at_a_time:
            if self.requests_made:
                time.sleep(self._pause)
            try:
                page, unresponsive = retrying(self._answer, parameters)
            except _PassingFailure as failure:
                raise ServiceError(
                    f"The search at {self.name} failed {_TRIES} times: {failure}"
                ) from failure
        (self._partial_cache if unresponsive else self._cache).put(request, page)
        for engine in sorted(unresponsive - self._reported):
            _log.warning("%s gets no answer from %r. The others are used.", self.name, engine)
            self._reported.add(engine)
        return page

    def _answer(self, parameters: dict[str, str]) -> _Reply:
        """A suspended engine is listed on every reply, for minutes or days.

        So an empty page means "no hits" if the engines that it lacks are also missing from a
        reply in which others do have results.
        """
        reply = self._ask(parameters)
        if not reply.page and not reply.unresponsive <= self._down:
            time.sleep(self._pause)
            self._ask(parameters | _PROBE)
            if failed := reply.unresponsive - self._down:
                raise _PassingFailure(
                    f"{', '.join(sorted(failed))} timed out or blocked it. "
                    "Wait, or choose others with ?engines=A,B."
                )
        return reply

    def _ask(self, parameters: dict[str, str]) -> _Reply:
        if self.requests_made >= self._budget:
            resume = "Answers so far are cached, so run again to go on. " * self._cache.keeps
            raise ServiceError(
                f"The budget of {self._budget} web requests is spent. {resume}"
                "To allow more, end the address with ?budget=N."
            )
        self.requests_made += 1
        try:
            reply = self._session.get(
                f"{self.name}/search",
                params=parameters,
                timeout=_TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise _PassingFailure(f"no answer ({type(error).__name__}). Is it running?") from error
        self._check_status(reply.status_code)
        try:
            body = reply.json()
            page = {each["url"]: each.get("content") or "" for each in body["results"]}
            failed = frozenset(str(each[0]) for each in body.get("unresponsive_engines", ()))
        except (ValueError, LookupError, TypeError) as error:
            raise ServiceError(f"{self.name} did not answer as SearXNG does.") from error
        if page:
            self._down = failed
        return _Reply(page, failed)

    def _check_status(self, status: int) -> None:
        if status == 429:
            raise _PassingFailure("its limiter refused (429). Use an instance without the limiter.")
        if status >= 500:
            raise _PassingFailure(f"it answered {status}.")
        if status != 200:
            remedy = {
                401: "Set PLAINSAY_SEARXNG_USER and PLAINSAY_SEARXNG_PASSWORD.",
                403: "Add json to search.formats in its settings.yml.",
            }.get(status, "Check the address.")
            raise ServiceError(f"{self.name} answered {status}. {remedy}")


def query_texts(query: Query) -> list[str]:
    """What is typed into the engine: one text for each spelling, since it knows no lemmas."""

    def quoted(text: str) -> str:
        return f'"{" ".join(_SYNTAX.sub(" ", text).split())}"'

    if isinstance(query, Contexts):
        return [" ".join(quoted(next(spellings(part))) for part in query.parts)]
    # As in the paper, three stars ask for up to three words: "mending * * * marriage".
    return [quoted(text) for text in spellings(query.phrases()[-1])]
