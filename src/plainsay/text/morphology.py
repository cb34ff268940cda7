"""Access to LemmInflect's dictionary and rules."""

import sys
import threading
from functools import cache
from importlib.util import find_spec, module_from_spec
from typing import Any

_IMPORTING = threading.Lock()


@cache
def engines() -> tuple[Any, Any]:
    """The lemmatiser and the inflector.

    The package's `__init__` imports spaCy if it is installed, which adds a second to every
    start, so only the two classes are imported.
    """
    with _IMPORTING:
        spec = None if "lemminflect" in sys.modules else find_spec("lemminflect")
        if spec:
            sys.modules["lemminflect"] = module_from_spec(spec)
        try:
            from lemminflect.core.Inflections import Inflections
            from lemminflect.core.Lemmatizer import Lemmatizer
        finally:
            if spec:
                del sys.modules["lemminflect"]
        return Lemmatizer(), Inflections()
