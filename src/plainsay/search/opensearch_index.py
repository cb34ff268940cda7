"""An index on an OpenSearch cluster, with the same documents and order as the embedded one."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from opensearchpy import OpenSearch, exceptions, helpers

from plainsay.errors import InputError, ServiceError
from plainsay.search.address import Address
from plainsay.search.queries import Phrase, Query, clauses
from plainsay.search.tokens import INDEX_FORMAT, sentence_id, tokenize

Json = dict[str, Any]
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]*")
_PAGE = 2000
_META = {"plainsay_format": INDEX_FORMAT}
_MAPPINGS = {
    "_meta": _META,
    "_source": {"includes": ["text", "preferences"]},
    "dynamic": False,
    "properties": {"id": {"type": "long"}, "stems": {"type": "text", "analyzer": "whitespace"}},
}
# The table is one more document. It has no `id` field and no stems, so no search finds it.
_PREFERENCES = "preferences"
_SENTENCES = {"exists": {"field": "id"}}

# The client logs a traceback for each failed try. The error that we raise says it once.
logging.getLogger("opensearch").addHandler(logging.NullHandler())


class OpenSearchIndex:
    def __init__(self, address: Address, *, create: bool = False) -> None:
        self.name = address.url
        server, _, self._index = address.url.rpartition("/")
        if server.endswith("/") or not _NAME.fullmatch(self._index):
            raise InputError(
                "End the OpenSearch address with the name of one index, in lower case: "
                "opensearch+https://HOST:9200/INDEX."
            )
        with self._explained():
            self._client = OpenSearch(
                server,
                http_auth=address.login,
                ca_certs=address.options.get("ca"),
                timeout=120,
                retry_on_status=(429, 502, 503, 504),
            )
            if create and not self._client.indices.exists(index=self._index):
                self._client.indices.create(index=self._index, body={"mappings": _MAPPINGS})
            found = self._client.indices.get_mapping(index=self._index)
            metas = [each["mappings"].get("_meta") for each in found.values()]
        if metas != [_META]:
            raise InputError(
                f"This version of plainsay did not make {self.name}. Name a new index."
            )
        if not create and not self.count():
            raise InputError(f"{self.name} holds no sentences. Run `plainsay corpus index` again.")

    def count(self) -> int:
        reply = self._search({"query": _SENTENCES, "size": 0, "track_total_hits": True})
        return int(reply["hits"]["total"]["value"])

    def add(self, sentences: Iterable[str]) -> None:
        """A sentence's hash is its `_id`, so a run that was cut short can simply be repeated."""

        def actions() -> Iterator[Json]:
            for sentence in sentences:
                number, stems = sentence_id(sentence), " ".join(tokenize(sentence).stems)
                yield {"_id": str(number), "id": number, "stems": stems, "text": sentence}

        with self._explained():
            # The helper retries a 429 with back-off only if it is told not to raise.
            for _, failure in helpers.streaming_bulk(
                self._client,
                actions(),
                index=self._index,
                chunk_size=_PAGE,
                max_retries=5,
                raise_on_error=False,
                yield_ok=False,
            ):
                raise ServiceError(f"{self.name} refused a sentence: {failure['index']['error']}")
            self._client.indices.refresh(index=self._index)

    def fetch(self, query: Query, limit: int) -> list[str]:
        required = [{"bool": {"should": list(map(_span, each))}} for each in clauses(query)]
        return self._first({"bool": {"filter": required}}, limit)

    def sample(self) -> Iterator[str]:
        last = -1
        while page := self._first({"range": {"id": {"gt": last}}}, _PAGE):
            yield from page
            last = sentence_id(page[-1])

    def read_preferences(self) -> str | None:
        hits = self._search({"query": {"ids": {"values": [_PREFERENCES]}}})["hits"]["hits"]
        return hits[0]["_source"][_PREFERENCES] if hits else None

    def write_preferences(self, table: str) -> None:
        with self._explained():
            body = {_PREFERENCES: table}
            self._client.index(index=self._index, id=_PREFERENCES, body=body, refresh=True)

    def _first(self, query: Json, limit: int) -> list[str]:
        body = {"query": query, "size": limit, "sort": ["id"], "track_total_hits": False}
        return [hit["_source"]["text"] for hit in self._search(body)["hits"]["hits"]]

    def _search(self, body: Json) -> Json:
        with self._explained():
            # By default a shard that is unassigned is passed over, and not counted as failed.
            reply: Json = self._client.search(
                index=self._index, body=body, allow_partial_search_results=False
            )
        if reply["timed_out"] or reply["_shards"]["failed"]:
            raise ServiceError(f"{self.name} answered only in part. Check the cluster's health.")
        return reply

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.AuthenticationException, exceptions.AuthorizationException) as error:
            if "block" in str(error.error):  # A full disk is a 403 too.
                raise ServiceError(
                    f"The cluster blocks this use of {self.name}, as it does when its disks are "
                    f"nearly full: {_reason(error)}"
                ) from error
            raise ServiceError(
                f"{self.name} refused the login ({error.status_code}). "
                "Set PLAINSAY_OPENSEARCH_USER and PLAINSAY_OPENSEARCH_PASSWORD."
            ) from error
        except exceptions.NotFoundError as error:
            raise InputError(
                f"There is no index at {self.name}. Run `plainsay corpus index` first."
            ) from error
        except exceptions.SSLError as error:
            raise ServiceError(
                f"No trusted connection to {self.name} ({error.error}). "
                "For a private authority, end the address with ?ca=FILE."
            ) from error
        except exceptions.OpenSearchException as error:
            raise ServiceError(
                f"OpenSearch at {self.name} failed: {_reason(error)}. Check the cluster's health."
            ) from error


def _reason(error: Exception) -> str:
    """The server's own words. The client's summary leaves out those of the underlying cause."""
    match getattr(error, "info", None):
        case {"error": {"caused_by": {"reason": str(reason)}}} | {
            "error": {"reason": str(reason)}
        } if reason:
            return reason
    return str(error)


def _span(phrase: Phrase) -> Json:
    parts: list[Json] = []
    for known, run in groupby(phrase, key=bool):
        terms = list(run)
        if not known:
            parts.append({"span_gap": {"stems": len(terms)}})
        for term in filter(None, terms):
            options = [{"span_term": {"stems": each}} for each in term.stems]
            parts.append({"span_or": {"clauses": options}})
    near = {"span_near": {"clauses": parts, "slop": 0, "in_order": True}}
    return near if len(parts) > 1 else parts[0]
