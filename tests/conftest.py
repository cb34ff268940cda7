import pytest
from hypothesis import settings

from plainsay import Interpreter

settings.register_profile("plainsay", derandomize=True, deadline=None, database=None)
settings.load_profile("plainsay")


@pytest.fixture(scope="session")
def interpreter():
    """The shipped models. The first run downloads their bases."""
    return Interpreter()
