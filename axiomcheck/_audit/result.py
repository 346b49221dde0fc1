"""What an audit is given, and what it finds out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real

from axiomcheck._audit.matrix import Matrix
from axiomcheck._audit.scan import Scan
from axiomcheck._audit.tiles import Plan
from axiomcheck._audit.workers import Workers
from axiomcheck._core.distance import Progress
from axiomcheck._core.errors import InputError
from axiomcheck._core.findings import Result


@dataclass(frozen=True)
class Options:
    tolerance: float = 0.0
    workers: Workers = field(default_factory=Workers)
    progress: Progress = lambda stage, share: None

    def __post_init__(self) -> None:
        if not isinstance(self.tolerance, Real) or not 0 <= self.tolerance < math.inf:
            raise InputError(f"The tolerance is a finite number from 0 up, not {self.tolerance!r}.")


@dataclass(frozen=True)
class BlamedEntry:
    points: tuple[str, str]
    value: float
    too_long: bool  # else too short
    triples: int  # broken triples that use it, and no entry named before it
    bound: float  # the nearest value at which none of those would be broken


@dataclass(frozen=True)
class BlamedPoint:
    point: str
    triples: int  # broken triples that it is part of


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Audit(Result):
    """The verdicts on one matrix. A witness's points are labels, and the worst comes first."""

    matrix: Matrix
    options: Options
    plan: Plan
    scan: Scan
    missing: int  # entries off the diagonal
    counts: Mapping[str, int]  # for each axiom, the points, ordered pairs or triples that break it
    worst_excess: float  # also the smallest constant to add off the diagonal
    blamed_entries: tuple[BlamedEntry, ...]
    blamed_points: tuple[BlamedPoint, ...]

    @property
    def triples(self) -> int:
        """Ordered triples of distinct points with D[i,j] > D[i,k] + D[k,j]."""
        return self.counts["triangle"]

    @property
    def pairs(self) -> int:
        """Ordered pairs (i,j) that have such a k."""
        return self.scan.pairs if self.triples else 0
