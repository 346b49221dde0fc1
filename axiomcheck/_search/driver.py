"""The search for counterexamples to the axioms, within a budget of calls.

It works on pools: a few points, all of whose distances are computed. With m² calls, every law is
tested on all m³ triples of the pool. Several sources make pools: the domain's structured points,
Hypothesis, variations of the triangles that nearly failed, and probes of the function itself.
They take turns, each with its own fraction of the calls.

For example, take (x − y)² on the numbers. The first pool holds 0, 1 and 2, whose table shows
d(0,2) = 4 > d(0,1) + d(1,2) = 2. The triangle inequality's `LawRecord` proposes its worst case, the
judge confirms it, and the `Shrinker` shrinks it for as long as it still fails. The search goes on
for the other axioms, and for a worse triangle, until the budget is spent.

The search only proposes. No case is reported unless the judge has confirmed it.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from axiomcheck._certify.observed import ends
from axiomcheck._certify.observed.measurements import Diagnosis
from axiomcheck._core.axioms import AXIOMS, SEPARATION, SYMMETRY, TRIANGLE
from axiomcheck._core.domain import Array, Point, Pool
from axiomcheck._core.law import Law
from axiomcheck._core.observations import Observation, Observations
from axiomcheck._core.params import Range
from axiomcheck._core.silence import silence
from axiomcheck._search import probes, quadratic_probes, remarks, sources
from axiomcheck._search.extremes import extreme_pairs
from axiomcheck._search.formula_probes import hinted_pools
from axiomcheck._search.mentioned import mentioned_pools
from axiomcheck._search.record import LawRecord, Triangles, ratio
from axiomcheck._search.run import CONFIRMING, FEWEST_CASES, SEEDS, SearchRun, Task, observations_of
from axiomcheck._search.sources import PoolSource
from axiomcheck._search.table import PoolCases, PoolTable
from axiomcheck._search.witnesses import Shrinker
from axiomcheck.domains._draws import Mutator
from axiomcheck.domains._strings import Strings
from axiomcheck.domains._tokens import Tokens
from axiomcheck.domains._vectors import Vectors
from axiomcheck.domains._whole import Whole

# Once every axiom is proved or refuted, the search stops at this fraction of the budget. Until then
# it cross-checks the proofs and looks for worse triangles.
SETTLED_FRACTION = 0.3
# Shrinking one counterexample may take at most this fraction of the budget.
SHRINKING_FRACTION = 0.12
# The simplest pools run before any other source, and under several values of a range.
OPENING_POOLS = 3
OPENING_SETTINGS = 3
CALLS_PER_REPORT = 8


@silence()
def search_pools(task: Task, laws: Mapping[str, Law] = AXIOMS) -> Observations:
    """Test each of the laws, whether it is proved or not."""
    run = _PoolSearch(task, laws)
    run.explore()
    return run.observations()


class _PoolSearch(SearchRun):
    def __init__(self, task: Task, laws: Mapping[str, Law]) -> None:
        allowance = max(int(task.budget.calls * SHRINKING_FRACTION), 24)
        super().__init__(task, allowance // 4)
        self.setting = next(self.settings)
        self.ranged = any(isinstance(value, Range) for value in task.params.values())
        self.mutator = Mutator(self.domain, task.budget.seed)
        self.shrinker = Shrinker(task.judge, task.params, allowance, self.mutator.smaller)
        self.records = {k: LawRecord(law, task.judge, k in task.proved) for k, law in laws.items()}
        self.all_proved = set(laws) <= set(task.proved)
        self.triangles = Triangles()
        self.first_failures: dict[str, PoolCases] = {}  # the table in which each law was refuted
        self.cut_short = False

    def left(self) -> int:
        if len(self.records) == 1 == len(self.first_failures):
            return 0  # a single law's search has nothing else to look for
        calls = self.budget.calls
        if TRIANGLE.key in self.first_failures:
            calls -= self.shrinker.calls  # kept for shrinking the worst triangle at the end
        settled = all(k in self.first_failures or k in self.task.proved for k in self.records)
        if settled and self.budget.calls * SETTLED_FRACTION > 100:
            calls = min(calls, int(self.budget.calls * SETTLED_FRACTION) + self.calls[CONFIRMING])
        return calls - self.spent

    def explore(self) -> None:
        for seed in self.task.seeds:
            self.setting, usual = dict(seed.params), self.setting
            self._test((SEEDS, list(seed.points)), [*self.records.values()])
            self.setting = usual
        for record in self.records.values():
            for points in sources.moved_pairs(record.law, self.domain, self.budget):
                if not record.refutation:
                    self._test(("moved pairs", list(points)), [record])
                    self.setting = next(self.settings)
        on_pools = [record for record in self.records.values() if not record.law.moves]
        self.cut_short = self.under_test.expired
        idle, queue = 0, self._sources() if on_pools else []
        while queue and idle < 100 and self.left() >= 9 and not self.behaviour.erratic:
            source = min(queue, key=lambda source: source.spent / source.fraction)
            before = self.spent
            if (pool := next(source.pools, None)) is None:
                queue.remove(source)
                pool = ("probes that found no lead", [])
            self.calls[pool[0]] += self.spent - before
            self._test((pool[0], pool[1][: math.isqrt(max(self.left() - 1, 0))]), on_pools)
            source.spent += max(self.spent - before, 16)
            idle = 0 if self.spent > before else idle + 1
            self.setting = next(self.settings)
            if self.under_test.expired:
                self.cut_short = True
                return

    def _sources(self) -> list[PoolSource]:
        domain, rng, seed, calls = self.domain, self.rng, self.budget.seed, self.budget.calls
        pools = domain._pools(rng)
        opening = list(itertools.islice(pools, OPENING_POOLS))
        pools = pools if opening else self.mutator.pools()
        queue = [
            PoolSource(
                (p for p in opening for _ in range(OPENING_SETTINGS**self.ranged)), math.inf
            ),
            PoolSource(pools, 1),
            PoolSource(self._near_misses(), 0.2, 40),
        ]
        # Starting Hypothesis takes longer than a whole search, so it is skipped when every law is
        # proved.
        if opening and not self.all_proved:
            queue.append(PoolSource(sources.drawn_pools(domain, seed, calls, rng), 0.3, 30))
        if isinstance(domain, Strings | Tokens | Whole):
            queue.append(PoolSource(mentioned_pools(domain, self.under_test.function, seed), 0.3))
        if isinstance(domain, Vectors):
            queue += self._probes(probes.Prober(domain, self._probe, self.left, rng))
        return queue

    def _probes(self, prober: probes.Prober) -> Iterator[PoolSource]:
        shape, formula = prober.domain._limits, self.judge.measure.formula
        yield PoolSource(probes.coordinates(prober), 0.3, 30)
        yield PoolSource(extreme_pairs(prober), 0.7, 60)
        if formula is not None:
            yield PoolSource(hinted_pools(prober, formula, self.setting), 0.4)
        if not shape.integer:
            yield PoolSource(probes.profiles(prober), 0.35, 20)
        # The other probes spend many calls on rare failures, which a full proof rules out.
        if self.all_proved:
            return
        if not shape.surface:
            yield PoolSource(probes.valleys(prober), 0.3, 100)
        if shape.dim and prober.frame().bounded and not (shape.surface or formula or self.ranged):
            yield PoolSource(probes.translations(prober), 0.7 if shape.dim <= 3 else 0.15, 100)
        if not (shape.integer or shape.surface in ("sphere", "simplex", "latlon")):
            yield PoolSource(quadratic_probes.flat_direction(prober), 1, 300)
            yield PoolSource(quadratic_probes.quadratic_form(prober), 1, 400)

    def _probe(self, x: Point, ys: Sequence[Point]) -> Array:
        if self.under_test.calls % CALLS_PER_REPORT < len(ys):
            self.report()
        return self.behaviour.row(x, ys, self.setting)

    def _near_misses(self) -> Iterator[Pool]:
        """Vary the triangles that came closest to failing, or that failed worst."""
        triangles, has_followed_zero = self.triangles, False
        while True:
            if not has_followed_zero and (chain := self._chain_of_zeros()):
                has_followed_zero = True
                yield "near misses", chain
            candidates = (
                triangles.failing if TRIANGLE.key in self.first_failures else triangles.promising
            )
            if not candidates:
                yield "near misses", []
                continue
            candidate = max(
                candidates[-12:], key=lambda c: c.excess / max(min(c.values[1:]), 1e-300)
            )
            if candidates is triangles.promising:
                candidates[:] = [case for case in candidates if case is not candidate]
            self.setting = dict(candidate.params)
            derived = self.domain._derive(self.rng, candidate.points)
            derived += self.mutator.relatives(candidate.points)
            picks = self.rng.permutation(len(derived))[:4]
            yield (
                "near misses",
                [*candidate.points, *(derived[i] for i in picks)] if derived else [],
            )

    def _chain_of_zeros(self) -> list[Point]:
        """Two points at distance 0, and the same step again at each end.

        If two such steps add up to a positive distance, they break the triangle inequality.
        """
        record = self.records.get(SEPARATION.key)
        if not (record and record.refutation):
            return []
        x, y = record.refutation.case.points
        a, b = (ends.numbers(self.domain, point) for point in (x, y))
        if a is None or b is None or a.shape != b.shape:
            return []
        self.setting = dict(record.refutation.case.params)
        beyond = (ends.rebuilt(self.domain, end, x) for end in (2 * b - a, 2 * a - b))
        return [x, y, *(point for point in beyond if point is not None)]

    def _test(self, pool: Pool, records: list[LawRecord]) -> None:
        kind, points = pool
        if not points:
            return
        # Where symmetry is proved, three pools in four are called in one direction only.
        mirrored = SYMMETRY.key in self.task.proved and len(self.peaks) % 4 > 0
        first = records[0].law
        pairs = first.pairs if first.moves else np.ndindex(len(points), len(points))
        with self.counting(kind):
            values = self.distances(points, self.setting, pairs, mirrored)
        self.note_scale(values)
        table = PoolTable(points, self.setting, values, self.typical, kind in probes.APPROXIMATE)
        with self.counting(CONFIRMING):
            if not first.moves:
                self.behaviour.review(table, self.mutator.smaller)
            self._propose(table, records, mirrored)

    def _propose(self, table: PoolTable, records: list[LawRecord], mirrored: bool) -> None:
        for record in records:
            law, dismissed = record.law, len(record.dismissed)
            if self.behaviour.erratic or (mirrored and law.key == SYMMETRY.key):
                continue
            claims = record.examine(table)
            for ruling in record.dismissed[dismissed:]:
                # A mirrored value was never the function's answer, and may differ by rounding.
                if ruling.outcome is Diagnosis.UNCLEAR and not mirrored:
                    self.behaviour.recheck(ruling.case)
            if law is TRIANGLE:
                self.triangles.note(claims)
            if record.refutation and law.key not in self.first_failures:
                self.first_failures[law.key] = claims
                record.refutation = self.shrinker.simplest(record.refutation, claims)

    def observations(self) -> Observations:
        with self.counting(CONFIRMING):
            laws = {key: self._observation(record) for key, record in self.records.items()}
            if SEPARATION.key in self.records:
                self.behaviour.compare_aliases(self.setting, self.typical)
        return observations_of(laws, self.calls, self.behaviour, self.records.values())

    def _observation(self, record: LawRecord) -> Observation:
        triangle = record.law is TRIANGLE
        if record.refutation and not self.behaviour.erratic:
            rulings = [record.refutation]
            if triangle:
                first = self.first_failures[TRIANGLE.key]
                rulings = self.shrinker.several(rulings[0], first, self.triangles.failing)
            worst = ratio(rulings[-1].case) if triangle else None
            witnesses = tuple(map(self.judge.witness, rulings))
            return Observation(witnesses, record.tried, worst_ratio=worst)
        tightest = self.triangles.tightest
        worst = min(ratio(tightest), 1.0) if triangle and tightest else None
        return Observation(
            tried=record.tried,
            obstacle=self._obstacle(record),
            closest=remarks.closest(record, worst),
            worst_ratio=worst,
        )

    def _obstacle(self, record: LawRecord) -> str:
        """Why the absence of a counterexample means nothing, or "" if the search was adequate."""
        if self.cut_short:
            return self.timed_out()
        # A function that fails on every (x, x) is listed as undefined, and judged on the rest.
        usable = self.records.get(SYMMETRY.key, record).tried if self.behaviour.undefined else 0
        if max(record.tried, usable) >= FEWEST_CASES:
            return ""
        if record.law.moves:
            return "too few points stay in the domain when moved"
        if first := next(iter(self.behaviour.undefined.values()), None):
            return f"too few usable points: on nearly all, the function {first.outcome}"
        hint = "; raise --calls" if self.left() < 9 and self.budget.calls < 100 else ""
        return f"too few usable points ({record.tried} cases in {self.spent:,} calls){hint}"
