"""The sets of points that a distance may be checked on."""

from axiomcheck._core.domain import Domain
from axiomcheck.domains._permutations import permutations
from axiomcheck.domains._records import records
from axiomcheck.domains._sequences import clouds, series
from axiomcheck.domains._sets import sets
from axiomcheck.domains._strings import strings
from axiomcheck.domains._surfaces import ball, latlon, simplex, sphere
from axiomcheck.domains._vectors import (
    binary,
    integers,
    nonnegative,
    nonzero,
    positive,
    real,
    scalar,
)

__all__ = [
    "Domain",
    "ball",
    "binary",
    "clouds",
    "integers",
    "latlon",
    "nonnegative",
    "nonzero",
    "permutations",
    "positive",
    "real",
    "records",
    "scalar",
    "series",
    "sets",
    "simplex",
    "sphere",
    "strings",
]
