import pytest

from inkmatch import Recognizer


@pytest.fixture(scope="session")
def starter():
    """Shared, so don't teach it."""
    return Recognizer.starter()
