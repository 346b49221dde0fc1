"""The well-known domains inside a guessed one, in the order in which they are tried."""

import bisect
import math
import string
from collections.abc import Callable, Iterator

import numpy as np

from axiomcheck import domains
from axiomcheck._core.domain import Array, Domain, Point, Points
from axiomcheck._infer.tables import UNKNOWN_WORDS
from axiomcheck.domains._bags import Bags
from axiomcheck.domains._given import POOL_SIZE, Listed
from axiomcheck.domains._records import Records
from axiomcheck.domains._sequences import Series
from axiomcheck.domains._sets import Sets
from axiomcheck.domains._strings import Strings
from axiomcheck.domains._tokens import Tokens
from axiomcheck.domains._vectors import Vectors

# Turns and half turns, clocks and calendars. The shortest period that fits a function is its own.
PERIODS = (1, math.pi, math.tau, 7, 12, 24, 60, 180, 360, 365, 1440)
# A ring, a board or an image that wraps around is looked for up to 2 ** 14 cells across.
BOARD_DOUBLINGS = 14
LONGEST_RING = 2**BOARD_DOUBLINGS
LONGEST_RUN = 400  # more than the days of a year
# Beside the distance between two distant points, this much is taken for a rounded 0.
NEGLIGIBLE = 1e-6

Function = Callable[[Point, Point], float]


def candidates(domain: Domain, function: Function, kernel: bool = False) -> Iterator[Domain]:
    """The mildest restrictions come first, so that a stronger one is kept only if it adds to them.

    A bounded domain hides any failure at large values. So places, angles and boards are proposed
    only if the function shows their equality, by giving 0 for two spellings of one point.
    """
    d = _distance_of(function) if kernel else function
    if domain == domains.scalar():
        if period := _period(d, float):
            yield domains.angles(radians=True) if period == math.tau else domains.angles(period)
        yield from (domains.scalar(low=0), domains.scalar(positive=True))
    elif domain in (domains.whole(), domains.whole(low=0)):
        if period := _period(d, int):
            yield domains.whole(low=0, high=int(period) - 1)
        yield from (domains.whole(low=0), domains.whole(low=1))
        yield from _defined_range(domain, d)
    elif isinstance(domain, Vectors):
        dim = domain._limits.dim
        if domain in (domains.real(dim), domains.integers(dim)):
            yield from _wrapped(domain, d)
            # A kernel of x - y has no use for signs, and a fixed sum could hide its failure.
            if not (kernel and _is_stationary(function, domain)):
                yield from _limited(domain, d)
    elif isinstance(domain, Records):
        domain = Records({name: _complete(field) for name, field in domain._fields.items()})
        yield domain
        for number in domains.scalar(low=0), domains.scalar(positive=True):
            yield domains.records({**domain._fields, **dict.fromkeys(_numbers_of(domain), number)})
    elif isinstance(domain, Strings):
        letters = domain._alphabet
        yield domains.strings(letters, min_size=1)
        yield domains.strings(letters, equal_length=True)
        # Code that ignores case and punctuation can tell only plain words apart.
        if not letters:
            yield domains.strings(string.ascii_lowercase)
            yield domains.strings(string.ascii_lowercase, equal_length=True)
    elif isinstance(domain, Tokens):
        yield from (domains.tokens(min_size=1), domains.tokens(equal_length=True))
    elif isinstance(domain, Sets):
        yield domains.sets(min_size=1)
    elif isinstance(domain, Bags):
        yield domains.bags(min_size=1)
    elif isinstance(domain, Series):
        yield domains.real()
    elif isinstance(domain, Listed):
        known = [point for point in domain if point not in UNKNOWN_WORDS]
        # A longer list is not written out, so the report could not say how to choose it.
        if len(known) < len(domain) and len(known) <= POOL_SIZE:
            yield Listed(known)


def _distance_of(k: Function) -> Function:
    """The squared distance in a kernel's feature space, which is 0 where it sees one point."""
    return lambda x, y: k(x, x) + k(y, y) - k(x, y) - k(y, x)


def _complete(field: Domain) -> Domain:
    """The field without its missing values."""
    if isinstance(field, Listed) and field[-1] is None:
        return Listed(list(field)[:-1])
    return domains.scalar() if field == domains.scalar(missing=True) else field


def _defined_range(domain: Domain, d: Function) -> Iterator[Domain]:
    """The whole numbers that get a distance, if they are a short run, such as months."""
    if all(math.isnan(d(k, k)) for k in filter(domain.contains, (-LONGEST_RUN, LONGEST_RUN))):
        tried = filter(domain.contains, range(-LONGEST_RUN, LONGEST_RUN))
        run = [k for k in tried if not math.isnan(d(k, k))]
        if len(run) > 1 and run[-1] - run[0] == len(run) - 1:
            yield domains.whole(low=run[0], high=run[-1])


def _wrapped(domain: Vectors, d: Function) -> Iterator[Domain]:
    """The globe or a board whose edges meet, if the function shows one."""
    dim = domain._limits.dim
    if domain == domains.real(2):
        for places in domains.latlon(), domains.lonlat():
            pole = places._aliases()[-1]
            if _collapses(d, pole, (np.zeros(2), np.array(pole[1] - pole[0]))):
                yield places
    if dim and (board := _board(d, dim, domain._dtype)):
        yield board


def _limited(domain: Vectors, d: Function) -> Iterator[Domain]:
    """The vectors with limits on the signs, the order or the sum of their coordinates."""
    dim = domain._limits.dim
    integer = domain == domains.integers(dim)
    if not integer:
        yield domains.nonzero(dim)
    if dim == 2:
        yield domains.intervals(integer=integer)
    if dim in (4, 6):
        yield domains.boxes(dim // 2, integer=integer)
    if integer:
        yield from (domains.integers(dim, low=0), domains.integers(dim, low=1))
        return
    yield from (domains.nonnegative(dim), domains.nonzero(dim, low=0), domains.positive(dim))
    # In a fixed dimension, a sum of 1 determines one coordinate. That would pass a function that
    # has merely forgotten it.
    if dim is None:
        yield from (domains.simplex(), domains.simplex(positive=True))
    if _rounds(d, dim or 3):
        yield domains.integers(dim)


def _numbers_of(domain: Records) -> list[str]:
    """The fields that are single numbers, with no bound or just a bound of 0."""
    kinds = (domains.scalar(), domains.scalar(low=0), domains.scalar(positive=True))
    return [name for name, field in domain._fields.items() if field in kinds]


def _is_stationary(k: Function, domain: Vectors) -> bool:
    """Whether the kernel's values stay the same when both points move together."""
    x = np.arange(1, (domain._limits.dim or 3) + 1) * (1 if domain._dtype is int else 0.125)
    return all(
        math.isclose(k(x, y), k(x + shift, y + shift)) for y in (x, 2 * x) for shift in (1, -3)
    )


def _rounds(d: Function, dim: int) -> bool:
    """Whether distances between fractional points are whole numbers, and grow as no count does."""
    x = np.sqrt(np.arange(dim) + 2.0)
    near, far = (float(d(x, x * scale)) for scale in (math.pi, 10 * math.pi))
    return near.is_integer() and far.is_integer() and near < far


def _board(d: Function, dim: int, kind: type) -> Domain | None:
    """The cells of a grid, if `d` wraps around on each axis after a whole number of steps."""
    last = []
    axes: Array = np.eye(dim, dtype=kind)
    for axis in axes:
        if not (cells := _cells_along(d, axis)):
            return None
        last.append(cells - 1)
    return domains.integers(dim, low=0, high=last)


def _cells_along(d: Function, axis: Point) -> int | None:
    """The period along an axis. The distance from 0 rises for half of it, and falls back to 0."""

    def stops_rising(steps: int) -> bool:
        return d(0 * axis, (steps + 1) * axis) <= d(0 * axis, steps * axis)

    # The falling half of any period holds a power of 2.
    beyond = next(filter(stops_rising, (2**k for k in range(BOARD_DOUBLINGS))), None)
    if beyond is None:
        return None
    half = bisect.bisect_left(range(beyond), True, key=stops_rising)
    for period in 2 * half, 2 * half + 1:
        if _collapses(d, (0 * axis, period * axis), (0 * axis, half * axis)):
            return period
    return None


def _period(d: Function, kind: type) -> float | None:
    """A well-known period, or else a measured one, at which `d` comes back to 0."""
    zero, one = kind(0), kind(1)
    # On a one-way ring, a step forwards and the way back add up to the whole ring.
    forwards, back = d(zero, one), d(one, zero)
    one_way = round(1 + back / forwards) if 0 < forwards < back < forwards * LONGEST_RING else None
    periods = (p for p in (*PERIODS, _cells_along(d, one), one_way) if p and kind(p) == p)
    return next((p for p in periods if _collapses(d, (zero, kind(p)), (zero, kind(p / 2)))), None)


def _collapses(d: Function, spellings: Points, distant: Points) -> bool:
    """One direction is enough, since code for a one-way ring adds the period in only one."""
    near, far = (min(abs(d(x, y)), abs(d(y, x))) for x, y in (spellings, distant))
    return near < NEGLIGIBLE * far


def moved_into(domain: Domain, points: Points) -> Iterator[Points]:
    """Points of the domain that resemble a counterexample, and so are likely to fail as it does."""
    moved = [points]
    if isinstance(domain, Vectors):
        if len({np.shape(point) for point in points}) > 1:  # series, which are cut to one length
            shortest = min(map(len, points))
            points = tuple(point[:shortest] for point in points)
            moved = [points]
        rows = np.array(points, float).reshape(len(points), -1)
        moved += [tuple(domain._fit(rows)), tuple(domain._fit(rows - rows.min() + 1))]
    elif isinstance(domain, Records):
        least = {name: min(point[name] for point in points) for name in _numbers_of(domain)}
        moved += [tuple(p | {k: p[k] - low + 1 for k, low in least.items()} for p in points)]
    elif isinstance(domain, Strings):
        size = max(map(len, points)) + 1
        moved += [tuple(word + "z" for word in points)]
        moved += [tuple(word.ljust(size, filler) for word in points) for filler in "z "]
    return (some for some in moved if some and domain._admits(some))
