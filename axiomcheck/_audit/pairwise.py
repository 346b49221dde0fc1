"""The audit of a distance on rows of points.

The scan proposes counterexamples, and the judge that `check` uses rules on them.
"""

import math
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from axiomcheck import domains
from axiomcheck._audit import blocks
from axiomcheck._audit.engine import Origin, audit_matrix
from axiomcheck._audit.matrix import Array, Matrix, admit
from axiomcheck._audit.noise import Noise, relative_noise
from axiomcheck._audit.pairs import Cases
from axiomcheck._audit.readers.points import Points
from axiomcheck._audit.result import Audit, Options
from axiomcheck._audit.tiles import KEPT
from axiomcheck._certify import noise
from axiomcheck._certify.case import Case
from axiomcheck._certify.judge import Judge
from axiomcheck._certify.match import match
from axiomcheck._certify.rounding import directed_modes
from axiomcheck._core.axioms import Axiom
from axiomcheck._core.distance import Distance, Effort
from axiomcheck._core.domain import Domain, Point
from axiomcheck._core.errors import InputError
from axiomcheck._core.findings import Undefined, Witness
from axiomcheck._core.params import Range
from axiomcheck._core.shape import Shape
from axiomcheck._core.subject import Subject
from axiomcheck._symbolic import Formula, Untraceable, trace
from axiomcheck.domains._options import Named

# Up to this many points the function itself is quick enough.
CALLED = 100
# With no formula it is called for every pair: 25 million times at this size.
MAX_CALLED = 5_000
# Rows that lend pairs for matching the formula and for measuring noise.
_SAMPLED = 40
# The noise of all pairs is taken to be this many times the largest that the sample shows.
_MARGIN = 8
# A change of this share of a typical distance is a jump of the function, and no noise.
_JUMP = 0.01


def audit_points(source: str, points: Points, distance: Distance, options: Options) -> Audit:
    admit(len(points.rows))
    for name, value in distance.params.items():
        if isinstance(value, Range):
            raise InputError(f"An audit needs one value of {name}: pass --param {name}=VALUE.")
    pairs = _Pairs(distance, points)
    with pairs.subject.quiet():
        pairs.require_a_number()
        matrix, undefined = pairs.compute(options)
        blur = pairs.measure_noise(matrix.values)
        origin = Origin(source, blur, pairs.zeros(matrix.values, blur.zero), pairs.confirm)
        audit = audit_matrix(distance.name, matrix, options, origin)
    return replace(
        audit,
        params=distance.params,
        formula=pairs.formula.math if pairs.formula else None,
        calls=pairs.subject.calls,
        undefined=undefined,
    )


class _Pairs:
    def __init__(self, distance: Distance, given: Points) -> None:
        self.distance, self.params, self.given = distance, distance.params, given
        self.subject = Subject(distance.function, Effort(timeout=math.inf))
        self.rows = np.array(given.rows, float)
        self.size, self.dim = self.rows.shape
        self.shape = (distance.domain and distance.domain._shape()) or Shape()
        self.domain = self._space()
        self.points = [self._point(row) for row in self.rows]

    def _space(self) -> Domain:
        """A domain that holds the rows, whatever the distance's own asks of them."""
        name, own, gaps = self.distance.name, self.distance.domain, bool(np.isnan(self.rows).any())
        if isinstance(own, Named) and not own._shape() and not any(map(own.contains, self.rows)):
            raise InputError(f"{name} takes {own.describe()}, but each row is a vector of numbers.")
        if self.shape.kind == "set":
            if not np.isin(self.rows, (0, 1)).all():
                raise InputError(f"{name} takes sets. Write each as a row of 0s and 1s.")
            return domains.sets()
        if self.shape.kind == "scalar":
            if self.dim != 1:
                raise InputError(f"{name} takes numbers, but each row has {self.dim} of them.")
            return domains.scalar(missing=gaps)
        # Places keep their own equality: the poles have every longitude.
        if self.shape.surface == "latlon" and self.dim == 2:
            return domains.latlon()
        return domains.real(missing=gaps)

    def _point(self, row: Array) -> Point:
        if self.shape.kind == "set":
            return frozenset(np.flatnonzero(row).tolist())
        return float(row[0]) if self.shape.kind == "scalar" else row

    def call(self, i: int, j: int) -> float:
        return self.subject(self.points[i], self.points[j], self.params)

    @cached_property
    def sample(self) -> dict[tuple[int, int], float]:
        """The function where trouble is likeliest: a point with itself, its nearest or farthest."""
        rng, rows = np.random.default_rng(0), np.nan_to_num(self.rows)
        by_length = np.argsort(np.abs(rows).sum(axis=1))
        chosen = [*rng.permutation(self.size)[:_SAMPLED], by_length[0], by_length[-1]]
        pairs = []
        for i in chosen:
            gaps = np.abs(rows - rows[i]).sum(axis=1)
            nearest = np.where(gaps > 0, gaps, np.inf).argmin()
            pairs += [
                (int(i), int(j)) for j in (i, nearest, gaps.argmax(), rng.integers(self.size))
            ]
        return {pair: self.call(*pair) for pair in pairs}

    @cached_property
    def typical(self) -> float:
        sizes = [abs(value) for (i, j), value in self.sample.items() if i != j and abs(value) > 0]
        return float(np.median(sizes)) if sizes else 1.0

    def require_a_number(self) -> None:
        if all(map(math.isnan, self.sample.values())) and self.subject.failure:
            raise InputError(
                f"{self.distance.name} {self.subject.failure.outcome} on every pair of rows that"
                f" was tried. Each is a vector of {self.dim} numbers."
            )

    @cached_property
    def formula(self) -> Formula | None:
        kind = self.shape.kind
        shape = Shape(kind, None if kind == "scalar" else self.dim)
        pairs = [((self.points[i], self.points[j]), self.params) for i, j in self.sample]
        try:
            formula = trace(self.distance.function, shape, self.params)
            match(self.subject, self.domain, formula, pairs)
        except Untraceable:
            return None
        return formula

    def compute(self, options: Options) -> tuple[Matrix, tuple[Undefined, ...]]:
        """The matrix, and a pair of legal points for each way in which the function fails."""
        advance = partial(options.progress, "computing")
        if self.size > CALLED and self.formula:
            values = blocks.compute(self.formula, self.rows, options.workers, advance)
            np.fill_diagonal(values, np.nan)
            how = "from the function's formula, which was matched to it on a sample of pairs"
        else:
            self._admit_calls(self.size**2)
            values = np.full((self.size, self.size), np.nan)
            how = "by calling the function on every pair"
        self._admit_calls(sum(int(np.isnan(row).sum()) for row in values))

        # The function has the last word on d(x,x), and wherever its formula gives no number.
        domain, labels = self.distance.domain or self.domain, self.given.labels
        legal = [domain.contains(point) for point in self.points]
        undefined: dict[str, Undefined] = {}
        for i, row in enumerate(values):
            for j in np.flatnonzero(np.isnan(row)).tolist():
                row[j] = value = self.call(i, j)
                failure = math.isnan(value) and legal[i] and legal[j] and self.subject.failure
                if failure and failure.kind not in undefined:
                    case = Undefined((labels[i], labels[j]), self.params, failure.outcome)
                    undefined[failure.kind] = case
            advance((i + 1) / self.size)

        notes = [*self.given.notes, f"The distances were computed {how}."]
        if not all(legal):
            notes.append(
                f"Rows outside the domain of {self.distance.name} ({domain.describe()}):"
                f" {legal.count(False):,}, the first being {labels[legal.index(False)]!r}."
            )
        return Matrix(values, labels, tuple(notes)), tuple(undefined.values())

    def _admit_calls(self, calls: int) -> None:
        if calls > MAX_CALLED**2:
            raise InputError(
                f"{self.distance.name} has no formula that covers these rows, and is called pair by"
                f" pair for at most {MAX_CALLED:,} points. Audit a sample, or the matrix as .npy."
            )

    @cached_property
    def kinds(self) -> Array:
        """A number for each row, the same for equal rows."""
        rows = np.nan_to_num(self.rows, nan=np.inf) + 0.0  # the sum turns -0.0 into 0.0
        return np.asarray(np.unique(rows, axis=0, return_inverse=True)[1].ravel())

    def closest(self, values: Array) -> list[tuple[int, int]]:
        """The pairs of different rows whose distances are nearest to 0."""
        pairs = []
        for i, row in enumerate(values):
            sizes = np.where((self.kinds == self.kinds[i]) | np.isnan(row), np.inf, np.abs(row))
            pairs.append((sizes.min(), i, int(sizes.argmin())))
        return [(i, j) for _, i, j in sorted(pairs)[:_SAMPLED]]

    def measure_noise(self, values: Array) -> Noise:
        relative, stored = relative_noise(self.rows), self.given.rows.dtype
        step = float(np.finfo(stored if stored.kind == "f" else float).eps)
        changes = [0.0]
        for i, j in dict.fromkeys([*self.sample, *self.closest(values)]):
            x, y, value = self.points[i], self.points[j], self.call(i, j)
            # The formula adds in another order than the function, which is noise as well.
            others = [values[i, j], *noise.rerounded(self.subject, x, y, self.params)]
            nearby = [] if directed_modes() else list(noise.jittered(self.domain, (x, y)))
            if i == j and self.shape.kind != "set":
                # Rows are unit vectors, say, only as nearly as their type allows.
                nearby += [(x * factor, y * factor) for factor in (1 - step, 1 + step)]
            others += [self.subject(a, b, self.params) for a, b in nearby]
            change = noise.deviation(value, others)
            if change < _JUMP * max(self.typical, abs(value)):
                changes.append(change - relative * abs(value) / 2)
        absolute = _MARGIN * float(max(changes))
        return Noise(relative, max(absolute, relative * self.typical), absolute)

    def zeros(self, values: Array, floor: float) -> Cases:
        """Different points whose distance is 0 but for noise, those farthest apart first."""
        rows, kinds, places = self.rows, self.kinds, self.shape.surface == "latlon"
        tried, count, widest = 0, 0, []
        for i, row in enumerate(values):
            small, differ = np.abs(row) <= floor, kinds != kinds[i]
            if places:
                for j in np.flatnonzero(small & differ):
                    differ[j] = not self.domain.same(self.points[i], self.points[j])
            row[small & ~differ] = 0
            tried += int(np.count_nonzero(differ & ~np.isnan(row)))
            if len(found := np.flatnonzero(small & differ)):
                count += len(found)
                gaps = np.nan_to_num(np.abs(rows[found[:_SAMPLED]] - rows[i])).max(axis=1)
                widest.append((-gaps.max(), i, int(found[gaps.argmax()])))
        return Cases(tried, count, tuple((i, j) for _, i, j in sorted(widest)[:KEPT]))

    def confirm(self, axiom: Axiom, at: tuple[int, ...]) -> Witness | None:
        judge = Judge(self.subject, self.domain, self.formula, (), self.typical)
        values = tuple(self.call(at[i], at[j]) for i, j in axiom.pairs)
        ruling = judge.rule(Case(axiom, tuple(self.points[i] for i in at), self.params, values))
        return replace(ruling.witness(), exact=()) if ruling.broken else None
