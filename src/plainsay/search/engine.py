"""What a search back end provides, and how an address names one."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol, runtime_checkable

from plainsay.errors import InputError, needs_extra
from plainsay.search.address import Address
from plainsay.search.queries import Query


class Engine(Protocol):
    @property
    def name(self) -> str:
        """Names the corpus in messages. It holds no password."""

    def fetch(self, query: Query, limit: int) -> list[str]:
        """Up to `limit` distinct sentences that may match. A failure raises, and is never []."""


@runtime_checkable
class Index(Engine, Protocol):
    """An engine over the user's own corpus."""

    def add(self, sentences: Iterable[str]) -> None:
        """Make the sentences searchable. One that the index already holds changes no answer."""

    def count(self) -> int: ...

    def sample(self) -> Iterator[str]:
        """Every distinct sentence, in a fixed order that has nothing to do with its source."""

    def read_preferences(self) -> str | None:
        """The table of selectional preferences that is stored with the index, if there is one."""

    def write_preferences(self, table: str) -> None: ...


def open_engine(corpus: str | Path, *, create: bool = False) -> Engine:
    """Open an index folder, `opensearch+https://HOST:PORT/INDEX` or `searxng+http://HOST:PORT`."""
    with needs_extra("corpus"):
        if isinstance(corpus, Path) or "://" not in corpus:
            from plainsay.search.tantivy_index import TantivyIndex

            return TantivyIndex(Path(corpus).expanduser(), create=create)
        address = Address.parse(corpus)
        if address.service == "opensearch":
            from plainsay.search.opensearch_index import OpenSearchIndex

            return OpenSearchIndex(address, create=create)
        from plainsay.search.searxng import Searxng

        return Searxng(address)


def open_index(corpus: str | Path, *, create: bool = False) -> Index:
    engine = open_engine(corpus, create=create)
    if not isinstance(engine, Index):
        raise InputError("This needs an index folder or an OpenSearch index, not a web search.")
    return engine
