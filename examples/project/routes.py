"""A project's own distances. They know nothing of axiomcheck: pyproject.toml lists them."""

import math


def climb(x, y):
    """The effort of a walk between two [east, north, height]: each metre up costs eight more."""
    return math.dist(x, y) + 8 * max(y[2] - x[2], 0)


def clock(x, y):
    """Hours between two times of day, the shorter way round."""
    return min(abs(x - y), 24 - abs(x - y))
