"""A kernel's table on a large grid without a call for each pair, and the part of it that fails.

These tables only propose. The judge calls the function itself on every pair of a counterexample.
"""

import bisect
import math

import numpy as np

from axiomcheck._calling.measure import BATCH
from axiomcheck._core import weights
from axiomcheck._core.domain import Array, Point
from axiomcheck._core.params import Params
from axiomcheck._search.grids import Grid, grids
from axiomcheck._search.run import SearchRun

CALLED, BATCHED = "grids", "grids, in batches"
# A table has about so many entries for each call of the budget, which is 300 points by default.
ENTRIES_PER_CALL = 15
MOST_POINTS = 1000
# Grids may call the function until this fraction of the budget is spent. In batches, they may ask
# for so many values for each call of the budget.
CALLED_UNTIL, BATCHED_PER_CALL = 0.85, 100
# How far below 0 an eigenvalue must be, relative to the diagonal. The first is preferred, because
# a reader can see it. The second is still far above the noise of float64.
DEPTHS = (1e-3, 1e-6)
# The most coordinates for which a formula is evaluated on all pairs. Longer points take seconds.
MOST_COORDINATES = 16
# A kernel is taken to depend on the distance alone if so many other pairs agree, this closely.
SPOT_CHECKS, AGREEMENT = 4, 1e-6


class GridTables:
    """Fills the table of each grid from the cheapest source, and counts any calls for `run`."""

    def __init__(self, run: SearchRun, params: Params) -> None:
        self.run, self.params = run, params
        self.tried = self.largest = 0

    def failures(self, floor: float) -> list[tuple[Grid, Array]]:
        """The failing grids and tables, smallest first. `floor` is an entry's relative noise."""
        run, failures = self.run, []
        most = min(math.isqrt(ENTRIES_PER_CALL * run.budget.calls), MOST_POINTS)
        for grid in grids(run.domain, self._call, most):
            run.report()
            if run.under_test.expired:
                return []
            sources = self._from_formula, self._from_distances, self._from_batches
            tables = (table for source in sources if (table := source(grid)) is not None)
            if (table := next(tables, None)) is None or not np.isfinite(table).any():
                continue
            self.tried, self.largest = self.tried + 1, max(self.largest, len(table))
            for rank, depth in enumerate(DEPTHS):
                # Noise moves an eigenvalue by at most its size times the number of points.
                if part := _failing_part(grid, table, max(depth, floor * len(table))):
                    failures.append(((rank, len(part[1])), part))
                    break
        return [part for _, part in sorted(failures, key=lambda failure: failure[0])]

    def _call(self, x: Point, y: Point) -> float:
        run = self.run
        if run.spent >= CALLED_UNTIL * run.budget.calls:
            return math.nan
        with run.counting(CALLED):
            return run.under_test(x, y, self.params)

    def _from_formula(self, grid: Grid) -> Array | None:
        formula, points = self.run.judge.measure.formula, np.array(grid.points)
        if formula is None or formula.through or points[0].size > MOST_COORDINATES:
            return None
        # Each step of the formula is kept as an array, so a long one takes few rows at a time.
        rows = max(BATCH // (points.size * len(formula.nodes)), 1)
        bands = (points[start : start + rows, None] for start in range(0, len(points), rows))
        return np.concatenate([formula.compute(band, points[None], self.params) for band in bands])

    def _from_distances(self, grid: Grid) -> Array | None:
        """One call for each distance in the lattice, unless the kernel depends on more than it."""
        points, size = grid.points, len(grid.points)
        squares = grid.shells[:, None] + grid.shells - 2 * grid.cells @ grid.cells.T
        _, first, kinds = np.unique(squares.ravel(), return_index=True, return_inverse=True)

        def value(cell: int) -> float:
            return self._call(points[cell // size], points[cell % size])

        # Near pairs tell the most, since a kernel may be 0 on all the others.
        near, allowed = np.flatnonzero(squares <= 2), AGREEMENT * abs(value(0))
        for cell in np.random.default_rng(0).choice(near, SPOT_CHECKS).tolist():
            if not abs(value(cell) - value(first[kinds[cell]])) <= allowed:
                return None
        return np.asarray(np.array([value(cell) for cell in first])[kinds].reshape(size, size))

    def _from_batches(self, grid: Grid) -> Array | None:
        run, points = self.run, grid.points
        if not run.under_test.tables or run.calls[BATCHED] >= BATCHED_PER_CALL * run.budget.calls:
            return None
        rows = max(BATCH // (len(points) * np.size(points[0])), 1)
        bands = (points[start : start + rows] for start in range(0, len(points), rows))
        with run.counting(BATCHED):
            tables = [run.under_test.table(band, points, self.params) for band in bands]
        return np.concatenate(tables)


def _failing_part(grid: Grid, table: Array, depth: float) -> tuple[Grid, Array] | None:
    """The smallest ball of the grid that has an eigenvalue below −depth, with its table.

    The table is first scaled to a diagonal of 1. Only balls without a missing value are tried.
    """

    def part(bound: int) -> Array:
        return table[np.ix_(grid.shells <= bound, grid.shells <= bound)]

    def fails(bound: int) -> bool:
        values = part(bound)
        scale = weights.scales(values)
        try:
            np.linalg.cholesky(values / scale / scale[:, None] + depth * np.eye(len(values)))
        except np.linalg.LinAlgError:
            return True
        return False

    gaps = np.maximum.outer(grid.shells, grid.shells)[~np.isfinite(table)]
    bounds = np.unique(grid.shells[grid.shells < gaps.min(initial=grid.bound + 1)]).tolist()
    if not bounds or not fails(bounds[-1]):
        return None
    bound = bounds[bisect.bisect_left(bounds, True, key=fails)]
    return grid.before(bound + 1), part(bound)
