"""The model-written list of what writers mean when they liken something to a noun."""

from collections.abc import Sequence
from functools import cache

from plainsay.lexicon.files import read_rows
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import lemma
from plainsay.text.words import Word


@cache
def _images() -> dict[str, str]:
    return {row[0]: row[1] for row in read_rows("images.txt", 1)}


def points_of(words: Sequence[Word]) -> list[list[str]]:
    """For each image in the words, the points that it is used to make, commonest first.

    Of nouns that stand together, only the last is an image: a coal cellar is not like coal.
    """
    texts = [word.text.lower() for word in words]
    found: dict[int, str] = {}
    for at, text in enumerate(texts):
        nouns = (text, lemma(text, "NOUN")) if text not in FUNCTION_WORDS else ()
        names = [f"{before} {noun}" for before in texts[:at][-1:] for noun in nouns] + [*nouns]
        if glosses := next(filter(None, map(_images().get, names)), None):
            found.pop(at - 1, None)
            found[at] = glosses
    return [glosses.split("|") for glosses in found.values()]
