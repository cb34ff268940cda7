"""Errors that users can act on. Each message names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class PlainsayError(Exception):
    """The base of every error that plainsay raises on purpose."""


class InputError(PlainsayError, ValueError):
    """A text, file or option cannot be used as given."""


class OptionError(InputError):
    """Options were given that do not go together, or one that is needed was not."""


class NotEnglishError(InputError):
    """The text is plainly in another language."""


class ModelError(PlainsayError):
    """A model cannot be downloaded, prepared or loaded."""


class ServiceError(PlainsayError):
    """A search engine, endpoint or download failed."""


class MissingExtraError(PlainsayError):
    """A feature needs packages that the default install leaves out."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional feature, so that a missing package says how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra ({error.name} is not installed). "
            f'In a clone of plainsay, run: pip install ".[{extra}]"'
        ) from error
