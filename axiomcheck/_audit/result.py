"""What an audit finds out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from axiomcheck._audit.matrix import Array
from axiomcheck._core.findings import Result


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


@dataclass(frozen=True, repr=False)
class Audit(Result):
    """The verdicts on one matrix. A witness's points are labels, and the worst comes first."""

    size: int = 0
    labels: Sequence[str] = ()
    missing: int = 0  # entries off the diagonal
    tolerance: float = 0.0
    broken_cases: Mapping[str, int] = field(default_factory=dict)  # by axiom; ordered, as below
    triples: int = 0  # ordered triples of distinct points with D[i,j] > D[i,k] + D[k,j]
    pairs: int = 0  # ordered pairs (i,j) that have such a k
    worst_excess: float = 0.0  # also the smallest constant to add off the diagonal
    blamed_entries: tuple[BlamedEntry, ...] = ()
    blamed_points: tuple[BlamedPoint, ...] = ()
    exponent: float | None = None  # the largest that mends it; 0 if none does; None if not sought
    heat: Array | None = field(default=None, compare=False)  # broken triples, by their long side
    histogram: tuple[tuple[float, float, int], ...] = ()  # pairs whose excess is from, up to
    closure: "Closure | None" = None


@dataclass(frozen=True)
class Closure:
    """The matrix of shortest paths, audited in its turn."""

    values: Array = field(compare=False, repr=False)
    lowered: int  # entries
    audit: Audit
