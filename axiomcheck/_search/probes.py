"""Probes of a function on vectors: a few calls each show where a pool is worth its cost."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from axiomcheck._core.domain import Array, Point, Pool
from axiomcheck.domains._vector_pools import DECADES, Frame
from axiomcheck.domains._vectors import Vectors

# The kind of the pools whose points stand for nearby ones that no float reaches.
WEAKEST = "weakest direction"
RUNGS = 32
GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Bench:
    domain: Vectors
    d: Callable[[Point, Point], float]
    left: Callable[[], int]  # calls
    rng: np.random.Generator

    def frame(self, *dims: int) -> Frame:
        """The domain's box, in one of these dimensions if it has none of its own."""
        return self.domain._frame(self.domain._limits.dim or dims[self.rng.integers(len(dims))])

    def between(self, a: Array, b: Array) -> float:
        x, y = self.domain._rebuild(a, None), self.domain._rebuild(b, None)
        return math.nan if x is None or y is None else self.d(x, y)


def profiles(bench: Bench) -> Iterator[Pool]:
    """Follow d(x, ·) along a line, at one call a point, to where it outgrows the length walked.

    Successive ladders of lengths interleave, so that even a narrow band is met.
    """
    domain, rng = bench.domain, bench.rng
    for turn in itertools.count():
        frame = bench.frame(1, 2, 3)
        x, y = frame.anywhere(rng, 2)
        fine = turn % 4 == 3
        if fine and not frame.shape.surface:
            x = np.clip(0, frame.low, frame.high)
        top = float(np.linalg.norm(frame.span)) * (1 if frame.bounded else 1e6 if fine else 30)
        decades = DECADES + 6 * (not frame.bounded) if fine else 3 + (not frame.bounded)
        offset = (turn - turn // 4) * GOLDEN % 1
        lengths = top * 10 ** (-decades * (np.arange(RUNGS)[::-1] + offset) / RUNGS)
        unit = (y - x) / (np.linalg.norm(y - x) or 1)
        points = domain._fit(x + np.append(0, lengths)[:, None] * unit)[: max(bench.left(), 0)]
        if len(points) < 3:
            yield "line profiles", points
            continue
        rows = np.array(points, float).reshape(len(points), -1)
        values = np.array([bench.d(points[0], point) for point in points[1:]])
        slopes = values / np.linalg.norm(rows[1:] - rows[0], axis=1)
        rises = np.nan_to_num(slopes[1:] / slopes[:-1], nan=0, posinf=2)
        # A drop in the distance itself makes a short cut, too.
        rises = np.fmax(rises, values[:-1] / values[1:])
        at = int(rises.argmax()) + 1
        near, far = rows[at], rows[at + 1]
        line = np.array([rows[0], near, far, (rows[0] + far) / 2])
        yield "line profiles", domain._fit(line) if rises[at - 1] > 1 + 1e-10 else []


def coordinates(bench: Bench) -> Iterator[Pool]:
    """Change each coordinate alone, the last ones first, for one that is ignored or negated."""
    frame = bench.frame(5)
    x = frame.origin + frame.unit * frame.inward * (not frame.shape.integer)
    order = list(dict.fromkeys([frame.dim - 1, 0, *bench.rng.permutation(frame.dim).tolist()]))
    for start in range(0, frame.dim, RUNGS):
        odd = []
        for i in order[start : start + RUNGS][: max(bench.left(), 0)]:
            y = x + frame.unit * frame.inward * (np.arange(frame.dim) == i)
            odd += [y] * (not bench.between(x, y) > 0)
        yield "single coordinates", bench.domain._fit(np.array([x, *odd[:2]])) if odd else []


def quadratic_form(bench: Bench) -> Iterator[Pool]:
    """If a power of d is a quadratic form, fit it, and go where it is weakest or negative."""
    frame = bench.frame(4)
    dim, centre = frame.dim, frame.start + frame.span / 2
    if dim < 2 or dim * (dim + 1) / 2 > 0.6 * bench.left():
        return
    u, v = bench.rng.uniform(-0.5, 0.5, (2, dim))
    # Many functions are such a form only close up.
    for reach in frame.span / 4, frame.span * 1e-4:

        def d(step: Array, reach: Array = reach) -> np.float64:
            return np.float64(bench.between(centre, centre + step * reach))

        power = 2 / np.log2(d(2 * u) / d(u))
        power = np.round(power) if abs(power - np.round(power)) < 1e-3 else power
        sides, diagonals = d(u) ** power + d(v) ** power, d(u + v) ** power + d(u - v) ** power
        if abs(diagonals / (2 * sides) - 1) < 1e-3:
            break
    else:
        return
    axes = np.eye(dim)
    form = np.diag([d(axis) ** power for axis in axes])
    for i, j in itertools.combinations(range(dim), 2):
        form[i, j] = form[j, i] = (d(axes[i] + axes[j]) ** power - form[i, i] - form[j, j]) / 2
    if not np.isfinite(form).all():
        return
    strengths, directions = np.linalg.eigh(form)
    weak = directions[:, 0]
    steps = [0 * weak, weak]
    if strengths[0] < 0 < strengths[-1]:
        # Each leg runs along the cone on which the form vanishes, or just outside it.
        across = directions[:, -1] * math.sqrt(-strengths[0] / strengths[-1])
        steps += [(weak + across) / 2, (weak + 1.05 * across) / 2, across]
    rows = np.array(steps) / np.abs(steps).max()
    yield WEAKEST, bench.domain._fit(centre + rows * frame.span / 4)


def flat_direction(bench: Bench) -> Iterator[Pool]:
    """Find a direction that no gradient of d(x, ·) has a part in, as under a projection."""
    frame = bench.frame(3)
    dim, centre, reach = frame.dim, frame.start + frame.span / 2, frame.span / 8
    if dim < 2 or (dim + 4) ** 2 > 0.3 * bench.left():
        return

    def d(steps: Array) -> Array:
        return np.array([bench.between(centre, centre + step * reach) for step in steps])

    sites = bench.rng.uniform(-1, 1, (dim + 3, dim))
    values = d(sites)
    gradients = np.array([d(sites + 1e-7 * axis) - values for axis in np.eye(dim)]).T / 1e-7
    if not np.isfinite(gradients).all():
        return
    _, strengths, directions = np.linalg.svd(gradients)
    flat = directions[-1]
    if not strengths[-1] < 1e-4 * strengths[0]:
        return
    # Long steps along a nearly flat direction measure what is left far better than short ones.
    inverse = np.linalg.pinv(gradients, rtol=1e-4)
    for _ in range(3):
        flat = flat - inverse @ np.nan_to_num(d(sites + flat) - values)
    yield WEAKEST, bench.domain._fit(centre + np.array([0 * flat, flat, 2 * flat]) * reach)
