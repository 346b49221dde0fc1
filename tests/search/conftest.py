import pytest

from axiomcheck._core.distance import Effort
from axiomcheck._core.subject import Subject
from axiomcheck._search import search
from axiomcheck.domains._parse import as_domain


@pytest.fixture
def black_box():
    """The search alone, with no formula to go by."""

    def run(function, domain="real", params=None, **effort):
        return search(Subject(function, Effort(**effort)), as_domain(domain), params or {})

    return run
