import re

import pytest

from plainsay import Edit
from plainsay.formats.reading import read_document
from plainsay.formats.sources import Source


@pytest.fixture(scope="session")
def open_as():
    """Reads a string or bytes as a file with the name given."""

    def read(name, content):
        data = content.encode() if isinstance(content, str) else content
        return read_document(Source.upload(name, data))

    return read


@pytest.fixture(scope="session")
def edits_of():
    """An edit for each place where a document's text has `old`."""

    def edits(document, old, new):
        return [Edit(*found.span(), new) for found in re.finditer(re.escape(old), document.text)]

    return edits
