"""The search for a law on weighted sums. A table's least eigenvector gives the weights.

Such a law may fail only on dozens of points, so the pools grow: the domain's own, then lattices,
and finally one large cloud. The law presupposes symmetry, so half of each table is enough.
Before the cloud, a kernel is also tried on grids of hundreds of points, which need few calls.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from axiomcheck._certify.case import Case
from axiomcheck._certify.judge import Ruling
from axiomcheck._core import weights
from axiomcheck._core.domain import Array, Point, Points, Pool
from axiomcheck._core.observations import Observation, Observations
from axiomcheck._core.params import Params
from axiomcheck._core.points import show
from axiomcheck._core.weighted import MOST_SHOWN, Weighted
from axiomcheck._search import lattices
from axiomcheck._search.grid_tables import BATCHED, GridTables
from axiomcheck._search.grids import Grid
from axiomcheck._search.mentioned import mentioned_pools
from axiomcheck._search.run import CONFIRMING, FEWEST_CASES, SEEDS, SearchRun, Task, observations_of
from axiomcheck._search.shrinking import shrink
from axiomcheck.domains._draws import Mutator
from axiomcheck.domains._simplicity import cost, is_short
from axiomcheck.domains._vectors import Vectors

# Fractions of the budget: for the domain's own pools at the start, for them in total, and for
# cross-checking a proof.
OPENING, POOLS, CROSS_CHECK = 0.04, 0.2, 0.08
# A violation below this fraction of the sum's terms might vanish when a reader adds them up.
LEAST_VIOLATION = 1e-10
MOST_RULINGS = 8
# A counterexample is shrunk only if it has at most so many points, and with at most this fraction
# of the budget.
MOST_SHRUNK, SHRINKING_FRACTION = 9, 0.12
# A domain without lattices gets large pools of these sizes, merged from its small ones.
MERGED = (16, 32)
MOST_MENTIONED_POOLS = 16
MOST_GRIDS = 3


def search_weighted(task: Task, law: Weighted) -> Observations:
    run = _WeightedSearch(task, law)
    found = next(filter(None, run.attempts()), None)
    return observations_of({law.key: run.observation(found)}, run.calls, run.behaviour)


class _WeightedSearch(SearchRun):
    def __init__(self, task: Task, law: Weighted) -> None:
        super().__init__(task)
        self.law, self.proved = law, law.key in task.proved
        self.tried = self.largest = self.rulings = 0
        self.floor = LEAST_VIOLATION  # is raised above each violation that was only noise

    @property
    def spent(self) -> int:
        """Confirming a failure on many points is not taken from the budget for finding one.

        Nor are the batches for grids, which have a limit of their own.
        """
        return super().spent - self.calls[CONFIRMING] - self.calls[BATCHED]

    def observation(self, found: Ruling | None) -> Observation:
        if found:
            return Observation((self.judge.witness(found),), self.tried)
        obstacle = "too few usable points; raise --calls" if self.tried < FEWEST_CASES else ""
        return Observation(
            tried=self.tried,
            obstacle=self.timed_out() if self.under_test.expired else obstacle,
            closest=f"the largest had {self.largest} points" if self.tried else "",
        )

    def attempts(self) -> Iterator[Ruling | None]:
        """The outcome of each table in turn, which is a confirmed counterexample or None."""
        own = self.domain._pools(self.rng)
        first = next(own, None)
        own = (
            itertools.chain([first], own)
            if first
            else Mutator(self.domain, self.budget.seed).pools()
        )
        seen: list[Point] = []

        def small(fraction: float) -> Iterator[Pool]:
            for kind, points in itertools.islice(own, self.budget.calls):
                seen.extend(points)
                yield kind, points
                if self.spent >= fraction * self.budget.calls and self.tried >= FEWEST_CASES:
                    break

        for seed in self.task.seeds:
            yield self.test(SEEDS, list(seed.points), seed.params)
        yield from self._test_each(small(CROSS_CHECK if self.proved else OPENING))
        if self.proved:
            return
        pools = mentioned_pools(self.domain, self.under_test.function, self.budget.seed)
        yield from self._test_each(itertools.islice(pools, MOST_MENTIONED_POOLS))
        if isinstance(self.domain, Vectors):
            yield from self._test_each(lattices.figures(self.domain, self._length()))
        yield from self._test_each(small(self.spent / self.budget.calls + POOLS - OPENING))
        if not (self.law.centred or self._is_over()):
            yield self._test_grids(next(self.settings))
        yield from self._test_each(self._large(seen))

    def _is_over(self) -> bool:
        return self._room() < 3 or self.rulings >= MOST_RULINGS or self.under_test.expired

    def _test_each(self, pools: Iterator[Pool]) -> Iterator[Ruling | None]:
        for kind, points in pools:
            if self._is_over():
                break
            yield self.test(kind, points[: self._room()], next(self.settings))

    def _room(self) -> int:
        """How many points the calls that are left can compare."""
        return math.isqrt(2 * max(self.budget.calls - self.spent, 0)) - 1

    def _length(self) -> float:
        assert isinstance(self.domain, Vectors)
        setting = next(self.settings)
        with self.counting("lattices"):
            return lattices.length(self.domain, lambda x, y: self.under_test(x, y, setting))

    def _large(self, seen: list[Point]) -> Iterator[Pool]:
        if isinstance(self.domain, Vectors):
            length = self._length()
            yield "a cloud", lattices.cloud(self.domain, length, max(self._room(), 3), self.rng)
            return
        # Arrays can be compared only if they have one shape.
        alike = defaultdict[object, dict[str, Point]](dict)
        for point in sorted(seen, key=cost):
            alike[getattr(point, "shape", None)].setdefault(show(point), point)
        groups = [list(group.values()) for group in alike.values() if len(group) > 8][:3]
        for size in (*MERGED, self.budget.calls):
            yield from (("the simplest points", group[:size]) for group in groups)

    def table(self, points: Sequence[Point], params: Params) -> Array:
        # Such a law presupposes symmetry, and a centred one also a diagonal of zeros.
        pairs = np.transpose(np.triu_indices(len(points), int(self.law.centred))).tolist()
        values = np.triu(self.distances(points, params, pairs, False), int(self.law.centred))
        return np.asarray(values + np.triu(values, 1).T)

    def test(self, kind: str, points: list[Point], params: Params) -> Ruling | None:
        self.report()
        with self.counting(kind):
            table = self.table(points, params)
        usable = len(weights.complete(table, True))
        self.tried, self.largest = self.tried + (usable > 2), max(self.largest, usable)
        self.note_scale(table)
        return self._confirm(self._cases(points, params, table))

    def _test_grids(self, params: Params) -> Ruling | None:
        """Confirming takes a call for each pair, so only the smallest failing grids are judged.

        One is not enough, since its points may lie just on a jump of the kernel, such as a cut-off.
        """
        tables = GridTables(self, params)
        found = tables.failures(self.floor)[:MOST_GRIDS]
        self.tried, self.largest = self.tried + tables.tried, max(self.largest, tables.largest)
        # All cases are made first, since a ruling on one raises the floor for those made after it.
        cases = [next(self._grid_cases(*failure, params), None) for failure in found]
        return self._confirm(filter(None, cases))

    def _grid_cases(self, grid: Grid, table: Array, params: Params) -> Iterator[Case]:
        """Few enough of the grid's points to print, or else all of them, which one line gives."""
        cases = self._cases(grid.points, params, table)
        yield from (case for case in cases if len(case.points) <= MOST_SHOWN)
        if law := weights.on_all_points(replace(self.law, line=grid.line), table, self.floor):
            values = tuple(table[np.triu_indices(len(table))].tolist())
            yield Case(law, tuple(grid.points), params, values, typical=self.typical)

    def _confirm(self, cases: Iterator[Case]) -> Ruling | None:
        with self.counting(CONFIRMING):
            for case in cases:
                if (ruling := self._rule(case)).broken:
                    return self._simplest(ruling)
                self.rulings += 1
                noise = weights.strength(*self._form(case))
                self.floor = max(self.floor, min(4 * noise, 1e-3))
        return None

    def _cases(self, points: Sequence[Point], params: Params, table: Array) -> Iterator[Case]:
        for at, law in weights.proposals(self.law, table, self.floor):
            values = tuple(float(table[at[i], at[j]]) for i, j in law.pairs)
            case = Case(law, tuple(points[i] for i in at), params, values, typical=self.typical)
            # Among tiny values, any violation may be cancellation error.
            if case.excess > max(self.judge.tolerance, LEAST_VIOLATION**1.5 * self.typical):
                yield case

    def _form(self, case: Case) -> tuple[Array, Array]:
        law = case.law
        assert isinstance(law, Weighted)
        table = weights.table_of(law, case.values) / case.largest
        return weights.form(law, table), np.array(law.weights, float)

    def _rule(self, case: Case) -> Ruling:
        return self.judge.rule(case, screen=self.rulings > 1)

    def _simplest(self, ruling: Ruling) -> Ruling:
        """Shrink the points, and compute new weights for each candidate."""
        trail, size = [ruling.case], len(ruling.case.points)
        if size > MOST_SHRUNK or (
            is_short(ruling.case.points) and max(map(np.size, ruling.case.points)) < 5
        ):
            return ruling
        self.floor = max(self.floor, min(weights.strength(*self._form(ruling.case)) / 10, 1e-3))

        def holds(points: Points) -> bool:
            params = ruling.case.params
            found = list(
                itertools.islice(self._cases(points, params, self.table(points, params)), 1)
            )
            trail.extend(found)
            return bool(found)

        shrink(
            self.domain, trail[0].points, holds, int(SHRINKING_FRACTION * self.budget.calls) // size
        )
        simpler = map(self._rule, trail[:0:-1][:2])
        return next((other for other in simpler if other.broken), ruling)
