"""The matrix of a distance on points, and how much of it is the arithmetic's own noise."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from axiomcheck._audit.matrix import Array, Matrix, admit, bands
from axiomcheck._audit.noise import Noise, relative_noise
from axiomcheck._audit.pairs import Cases
from axiomcheck._audit.readers.points import Points
from axiomcheck._audit.tiles import KEPT
from axiomcheck._audit.workers import Workers
from axiomcheck._core.distance import Distance, Effort, Progress
from axiomcheck._core.errors import InputError
from axiomcheck._core.findings import Undefined
from axiomcheck._core.params import Range
from axiomcheck._core.shape import Shape
from axiomcheck._core.subject import Subject

# Up to this many points, calling the function takes less time than tracing it.
_CALLED = 100
# A function with no formula is called for every pair: 25 million times at this size.
MAX_CALLED = 5_000
# Coordinates of pairs in one block of the formula, so that its temporaries stay in the cache.
_BLOCK = 1 << 16
# Rows that lend pairs for matching the formula and for measuring noise.
_SAMPLED = 48
_JITTERS = 4
# The noise of all pairs is taken to be this many times the largest that the sample shows.
_MARGIN = 8
# A square root turns an error of ε into √ε. A change this many times larger is a jump, no noise.
_JUMP = 32
# Nor is a change of this share of a typical distance.
_JUMP_SHARE = 0.05
# Zeros between different points that are looked into, one by one.
_ZEROS = 2_000


@dataclass(frozen=True)
class Computed:
    matrix: Matrix
    noise: Noise
    separation: Cases  # equal points are rightly 0 apart, so the matrix alone cannot tell
    undecided: int  # pairs too close for their 0 to be told from rounding
    undefined: tuple[Undefined, ...]
    calls: int


def compute(distance: Distance, points: Points, workers: Workers, progress: Progress) -> Computed:
    admit(len(points.rows))
    if ranges := [name for name, value in distance.params.items() if isinstance(value, Range)]:
        raise InputError(
            f"An audit needs one value of {ranges[0]}: pass --param {ranges[0]}=VALUE."
        )
    pairs = _Pairs(distance, points.rows)
    with pairs.subject.quiet():
        pairs.require_a_number()
        values = pairs.by_formula(workers, progress) if pairs.size > _CALLED else None
        how = "from the function's formula, checked against it on a sample of pairs"
        if values is None:
            values, how = pairs.by_calls(progress), "by calling the function on every pair"
        noise = pairs.noise(values)
        separation, undecided = pairs.separate(values, noise)
        legal = pairs.legal()
        undefined = pairs.undefined(values, legal, points)
    notes = [*points.notes, f"The distances were computed {how}."]
    if distance.domain and (outside := np.flatnonzero(~legal & ~pairs.gaps)).size:
        notes.append(
            f"Points outside the domain of {distance.name} ({distance.domain.describe()}):"
            f" {len(outside):,}, the first being {points.labels[outside[0]]!r}."
        )
    matrix = Matrix(values, points.labels, tuple(notes))
    return Computed(matrix, noise, separation, undecided, undefined, pairs.subject.calls)


class _Pairs:
    def __init__(self, distance: Distance, stored: Array) -> None:
        self.distance = distance
        self.rows = np.array(stored, float)
        self.size, self.dim = self.rows.shape
        self.gaps = np.isnan(self.rows).any(axis=1)
        self.subject = Subject(distance.function, Effort(timeout=math.inf))
        self.shape = (distance.domain and distance.domain._shape()) or Shape()
        self.stored_eps = float(np.finfo(stored.dtype if stored.dtype.kind == "f" else float).eps)
        self.eps = float(np.finfo(float).eps)  # of the function's arithmetic
        self.magnitude = float(np.abs(self.rows[np.isfinite(self.rows)]).max(initial=0))
        if self.shape.kind == "scalar" and self.dim != 1:
            raise InputError(f"{distance.name} takes numbers, but each row has {self.dim} of them.")
        if self.shape.kind == "set" and not np.isin(self.rows, (0, 1)).all():
            raise InputError(f"{distance.name} takes sets. Write each as a row of 0s and 1s.")
        self.points = [self.point(row) for row in self.rows]

    def point(self, row: Array) -> object:
        """A row as the distance's own domain would give it."""
        if self.shape.kind == "set":
            return frozenset(np.flatnonzero(row).tolist())
        return float(row[0]) if self.shape.kind == "scalar" else row

    def call(self, i: int, j: int) -> float:
        return self.subject(self.points[i], self.points[j], self.distance.params)

    def require_a_number(self) -> None:
        rows = np.linspace(0, self.size - 1, min(self.size, 16), dtype=int).tolist()
        if all(math.isnan(self.call(i, j)) for i in rows for j in rows) and self.subject.failure:
            raise InputError(
                f"{self.distance.name} {self.subject.failure.outcome} on every pair of rows that"
                f" was tried. Each is a vector of {self.dim} numbers."
            )

    def by_calls(self, progress: Progress) -> Array:
        if self.size > MAX_CALLED:
            raise InputError(
                f"{self.distance.name} has no formula to compute in blocks, and is called pair by"
                f" pair for at most {MAX_CALLED:,} points. Audit a sample, or the matrix as .npy."
            )
        values = np.empty((self.size, self.size))
        for i in range(self.size):
            values[i] = [self.call(i, j) for j in range(self.size)]
            progress("computing", (i + 1) / self.size)
        return values

    def by_formula(self, workers: Workers, progress: Progress) -> Array | None:
        from axiomcheck._symbolic import Untraceable, trace

        kind, params = self.shape.kind, self.distance.params
        try:
            shape = Shape(kind, None if kind == "scalar" else self.dim)
            formula = trace(self.distance.function, shape, params)
        except Untraceable:
            return None
        # The rows are already what the formula computes on: indicators, for sets.
        formula = type(formula)(formula.expr, Shape(dim=self.dim))
        values = np.empty((self.size, self.size))
        side = max(4, math.isqrt(_BLOCK // self.dim))

        def fill(rows: slice) -> int:
            for columns in bands(self.size, side):
                block = formula.compute(self.rows[rows, None], self.rows[None, columns], params)
                values[rows, columns] = np.where(np.isfinite(block), block, np.nan)
            return rows.stop

        for done in workers.map(fill, bands(self.size, side)):
            progress("computing", done / self.size)
        noise = self.noise(values)
        for i, j in self.sample(values):
            near = 2 * noise.absolute
            if not np.isclose(values[i, j], self.call(i, j), 4 * noise.relative, near, True):
                return None
        return values

    def sample(self, values: Array) -> list[tuple[int, int]]:
        """Pairs where trouble is likeliest: a point with itself, its nearest and its farthest."""
        rng = np.random.default_rng(0)
        rows = rng.permutation(self.size)[:_SAMPLED].tolist()
        rows += np.argsort(-np.abs(values.diagonal()))[:4].tolist()
        rows += np.flatnonzero(np.isnan(values.diagonal()))[:4].tolist()
        pairs = []
        for i in rows:
            others = np.where(np.arange(self.size) == i, np.inf, values[i])
            ends = [i, np.argsort(others)[0], np.argmax(values[i]), rng.integers(self.size)]
            pairs += [(i, int(j)) for j in ends]
        return list(dict.fromkeys(pairs))

    def noise(self, values: Array) -> Noise:
        sample = self.sample(values)
        called = np.array([self.call(i, j) for i, j in sample])
        numbers = called[np.isfinite(called)]
        mantissas = np.frexp(numbers)[0]
        if not (numbers % 1).any() and np.abs(numbers).max(initial=0) < 2**23:
            return Noise(relative_noise(numbers))
        single = not (mantissas * 2**24 % 1).any() and (mantissas * 2**16 % 1).any()
        kind = np.dtype(np.float32 if single else np.float64)
        self.eps = float(np.finfo(kind).eps)
        relative = relative_noise(np.zeros(0, kind))
        typical = float(np.abs(numbers).mean())
        spreads = [
            self.spread(i, j, value, typical) - relative * abs(value) / 2
            for (i, j), value in zip(sample, called, strict=True)
            if not math.isnan(value)
        ]
        absolute = _MARGIN * max(0, *spreads)
        return Noise(relative, absolute, absolute)

    def spread(self, i: int, j: int, value: float, typical: float) -> float:
        """How far d moves when the points' last digits do. Equal coordinates move together."""
        # Points stored in float32 are unit vectors, say, only so nearly. d(x,x) shows that.
        eps = max(self.eps, self.stored_eps) if i == j else self.eps
        jump = min(_JUMP * math.sqrt(eps) * max(typical, self.magnitude), _JUMP_SHARE * typical)
        distinct, places = np.unique(self.rows[[i, j]], return_inverse=True)
        rng = np.random.default_rng([i, j])
        changes = []
        for ulps in rng.integers(-2, 3, (_JITTERS, len(distinct))):
            x, y = (distinct * (1 + ulps * eps))[places].reshape(2, -1)
            changes.append(self.subject(self.point(x), self.point(y), self.distance.params) - value)
        return max((abs(change) for change in changes if abs(change) <= jump), default=0.0)

    def separate(self, values: Array, noise: Noise) -> tuple[Cases, int]:
        """Different points whose distance is 0 but for noise. Every such entry becomes 0."""
        kinds = np.unique(self.rows + 0.0, axis=0, return_inverse=True)[1].ravel()
        domain = self.distance.domain
        typical = float(np.nan_to_num(np.abs(values[:_SAMPLED])).mean())
        zeros: list[tuple[int, ...]] = []
        tried = looked = undecided = 0
        for i, row in enumerate(values):
            small, differ = np.abs(row) <= noise.zero, kinds != kinds[i]
            row[small & ~differ] = 0
            tried += int(np.count_nonzero(differ & ~np.isnan(row)))
            suspects = np.flatnonzero(small & differ).tolist()
            undecided += len(suspects[max(0, _ZEROS - looked) :])
            for j in suspects[: max(0, _ZEROS - looked)]:
                looked += 1
                x, y = self.rows[i], self.rows[j]
                same = domain and self.shape.surface == "latlon" and domain.same(x, y)
                if same or np.array_equal(x, y, equal_nan=True):
                    continue
                value = self.call(i, j)
                if abs(value) > _MARGIN * self.spread(i, j, value, typical):
                    continue
                # Closer than this, a distance that grows with the square of the gap is lost.
                reach = _JUMP * math.sqrt(self.eps) * np.nanmax(np.abs([x, y]))
                if noise.zero and np.nanmax(np.abs(x - y)) <= reach:
                    undecided += 1
                else:
                    row[j] = 0
                    zeros.append((i, j))
        return Cases(tried, len(zeros), tuple(zeros[:KEPT])), undecided

    def legal(self) -> Array:
        domain = self.distance.domain
        if domain is None:
            return np.asarray(np.isfinite(self.rows).all(axis=1))
        return np.array([domain.contains(point) for point in self.points])

    def undefined(self, values: Array, legal: Array, points: Points) -> tuple[Undefined, ...]:
        """One pair for each way in which the function gives no number for legal points."""
        gaps = (
            (i, j)
            for i in np.flatnonzero(legal).tolist()
            for j in np.flatnonzero(np.isnan(values[i]) & legal)[:2].tolist()
        )
        found: dict[str, Undefined] = {}
        for i, j in islice(gaps, _ZEROS):
            if math.isnan(self.call(i, j)) and (failure := self.subject.failure):
                labels = (points.labels[i], points.labels[j])
                case = Undefined(labels, self.distance.params, failure.outcome)
                found.setdefault(failure.kind, case)
        return tuple(found.values())
