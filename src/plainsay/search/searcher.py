"""Passes every back end's sentences through the shared matcher."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from plainsay.search.engine import Engine
from plainsay.search.queries import Query
from plainsay.search.tokens import Sentence, tokenize


class Hit(NamedTuple):
    """`sentence.words[start:stop]` is the gap of a `Near` query, or the word in a `Blank`."""

    sentence: Sentence
    start: int
    stop: int


Search = Callable[[Query, int], list[Hit]]


def searcher(engine: Engine) -> Search:
    """A search that remembers its answers. Make one for each expression, so that memory is flat.

    The substitutability test asks about one noun a dozen times, mostly with the same patterns.
    """
    read = lru_cache(maxsize=None)(tokenize)

    @cache
    def search(query: Query, limit: int) -> list[Hit]:
        sentences = map(read, engine.fetch(query, limit))
        return [Hit(sentence, *span) for sentence in sentences for span in query.spans(sentence)]

    return search
