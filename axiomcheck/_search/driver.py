"""The search: spend a budget of calls on pools, and report what the judge confirms."""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from axiomcheck._certify.judge import Judge, Ruling
from axiomcheck._certify.observed import Outcome
from axiomcheck._core.axioms import AXIOMS, SYMMETRY, TRIANGLE
from axiomcheck._core.distance import Effort, Progress
from axiomcheck._core.domain import Domain, Point, Pool
from axiomcheck._core.findings import Finding, Undefined, Verdict
from axiomcheck._core.params import Params, Range
from axiomcheck._core.subject import Subject
from axiomcheck._search import forms, probes, sources, wording
from axiomcheck._search.conduct import Conduct
from axiomcheck._search.hints import hinted_pools
from axiomcheck._search.inquiry import Inquiry, Triangles, ratio
from axiomcheck._search.sources import Source
from axiomcheck._search.table import Claims, Table
from axiomcheck._search.witnesses import Polisher
from axiomcheck.domains._vectors import Vectors

if TYPE_CHECKING:
    from axiomcheck._symbolic import Formula

# Of the budget, what is spent once every axiom is proved or refuted: a cross-check of the
# proofs, and a look for worse triangles.
SETTLED_SHARE = 0.3
# Of the budget, the most that simplifying one counterexample may take.
SIMPLIFYING_SHARE = 0.12
# The simplest pools run before any other source, and under several values of a range.
OPENING_POOLS = 3
OPENING_SETTINGS = 3
# An axiom tested on fewer cases than this has not been searched.
FEWEST_CASES = 5
# The largest domain that is tried whole. Its two million triples take some 150 MB.
MOST_MEMBERS = 128
CALLS_PER_REPORT = 8
POLISHING = "confirming and simplifying"


@dataclass(frozen=True)
class Searched:
    findings: Mapping[str, Finding]
    calls: int
    searched: Mapping[str, int]  # calls, by kind of pool or probe
    undefined: tuple[Undefined, ...]
    notes: tuple[str, ...]
    erratic: bool = False  # the function gave different answers for the same input


def search(
    subject: Subject,
    domain: Domain,
    params: Params,
    formula: "Formula | None" = None,
    proved: Collection[str] = (),
    effort: Effort | None = None,
    progress: Progress | None = None,
) -> Searched:
    """Test every axiom. Those in `proved` can be refuted only by the formula, exactly."""
    judge = Judge(subject, domain, formula, proved)
    run = _Search(judge, params, effort or subject.effort, progress)
    with subject.quiet():
        run.explore()
        return run.conclude()


class _Search:
    def __init__(
        self, judge: Judge, params: Params, effort: Effort, progress: Progress | None
    ) -> None:
        self.judge, self.params, self.effort, self.progress = judge, params, effort, progress
        self.subject, self.domain = judge.subject, judge.domain
        self.rng = np.random.default_rng(effort.seed % 2**64)
        self.settings = sources.settings(params, self.rng)
        self.setting = next(self.settings)
        self.ranged = any(isinstance(value, Range) for value in params.values())
        self.first_call = self.subject.calls
        self.searched: Counter[str] = Counter()

        allowance = max(int(effort.calls * SIMPLIFYING_SHARE), 24)
        self.known: list[Point] = []  # simple points, for a domain that can make no others
        self.polisher = Polisher(judge, params, allowance, self.known, effort.seed)
        self.conduct = Conduct(self.subject, self.domain, allowance // 4)
        self.inquiries = {key: Inquiry(axiom, judge) for key, axiom in AXIOMS.items()}
        self.triangles = Triangles()
        self.homes: dict[str, Claims] = {}  # where each refuted axiom first failed
        self.peaks: list[float] = []
        self.members = None if self.ranged else self.domain._members(MOST_MEMBERS)
        self.whole: Table | None = None  # of a finite domain
        self.cut_short = False

    @property
    def spent(self) -> int:
        return self.subject.calls - self.first_call

    def left(self) -> int:
        settled = all(k in self.homes or k in self.judge.proved for k in AXIOMS)
        # The worst triangle is simplified last.
        calls = self.effort.calls - self.polisher.calls * (TRIANGLE.key in self.homes)
        if settled and self.effort.calls * SETTLED_SHARE > 100:
            calls = min(calls, int(self.effort.calls * SETTLED_SHARE) + self.searched[POLISHING])
        return calls - self.spent

    def explore(self) -> None:
        if self.members and len(self.members) ** 2 <= self.effort.calls:
            self.whole = self._test(("every point", self.members), exhaustive=True)
            self.cut_short = self.subject.expired
            return
        idle, queue = 0, self._sources()
        while queue and idle < 100 and self.left() >= 9 and not self.conduct.erratic:
            source = min(queue, key=lambda source: source.spent / source.share)
            before = self.spent
            if (pool := next(source.pools, None)) is None:
                queue.remove(source)
                pool = ("probes that found no lead", [])
            self.searched[pool[0]] += self.spent - before
            self._test((pool[0], pool[1][: math.isqrt(max(self.left() - 1, 0))]))
            source.spent += max(self.spent - before, 16)
            idle = 0 if self.spent > before else idle + 1
            self.setting = next(self.settings)
            if self.subject.expired:
                self.cut_short = True
                return

    def _sources(self) -> list[Source]:
        domain, rng, seed, calls = self.domain, self.rng, self.effort.seed, self.effort.calls
        pools = domain._pools(rng)
        opening = list(itertools.islice(pools, OPENING_POOLS))
        if not opening:
            pools = sources.strategy_pools(domain, seed, calls, rng)
            opening = list(itertools.islice(pools, 1))
            self.known += opening[0][1] if opening else []
        queue = [
            Source((p for p in opening for _ in range(OPENING_SETTINGS**self.ranged)), math.inf),
            Source(pools, 1),
            Source(self._near_misses(), 0.2, 40),
        ]
        if not self.known:
            queue.append(Source(sources.drawn_pools(domain, seed, calls, rng), 0.3, 30))
        if isinstance(domain, Vectors):
            queue += self._probes(probes.Bench(domain, self._probe, self.left, rng))
        return queue

    def _probes(self, bench: probes.Bench) -> Iterator[Source]:
        shape, formula = bench.domain._limits, self.judge.formula
        yield Source(probes.coordinates(bench), 0.3, 30)
        if formula is not None:
            yield Source(hinted_pools(bench, formula, self.setting), 0.4)
        if not shape.integer:
            yield Source(probes.profiles(bench), 0.35, 20)
        # The rest look for rare failures at some cost, which a full proof makes pointless.
        if len(self.judge.proved) == len(AXIOMS):
            return
        if not shape.surface:
            yield Source(probes.valleys(bench), 0.3, 100)
        if shape.dim and bench.frame().bounded and not (shape.surface or formula or self.ranged):
            yield Source(probes.translations(bench), 0.7 if shape.dim <= 3 else 0.15, 100)
        if not (shape.integer or shape.surface in ("sphere", "simplex", "latlon")):
            yield Source(forms.flat_direction(bench), 1, 300)
            yield Source(forms.quadratic_form(bench), 1, 400)

    def _probe(self, x: Point, y: Point) -> float:
        if self.subject.calls % CALLS_PER_REPORT == 0:
            self._report()
        return self.conduct.call(x, y, self.setting)

    def _report(self) -> None:
        if self.progress:
            self.progress("searching", min(self.spent / self.effort.calls, 1.0))

    def _near_misses(self) -> Iterator[Pool]:
        """Vary the triangles that came closest to failing, or that failed worst."""
        triangles = self.triangles
        while True:
            leads = triangles.failing if TRIANGLE.key in self.homes else triangles.promising
            if not leads:
                yield "near misses", []
                continue
            lead = max(leads[-12:], key=lambda c: c.excess / max(min(c.values[1:]), 1e-300))
            if leads is triangles.promising:
                leads[:] = [case for case in leads if case is not lead]
            self.setting = dict(lead.params)
            derived = self.domain._derive(self.rng, lead.points)
            picks = self.rng.permutation(len(derived))[:4]
            yield "near misses", [*lead.points, *(derived[i] for i in picks)] if derived else []

    def _test(self, pool: Pool, exhaustive: bool = False) -> Table | None:
        kind, points = pool
        if not points:
            return None
        before, setting, call = self.spent, self.setting, self.conduct.call
        mirrored = SYMMETRY.key in self.judge.proved and not exhaustive and len(self.peaks) % 4 > 0
        rows: list[list[float]] = []
        for i, x in enumerate(points):
            known = [row[i] for row in rows] if mirrored else []
            rows.append(known + [call(x, y, setting) for y in points[len(known) :]])
            self._report()
        table = Table(points, setting, np.array(rows), kind in probes.APPROXIMATE)
        self.searched[kind] += self.spent - before

        before = self.spent
        self.conduct.review(table, self.known)
        if (peak := np.fmax.reduce(np.abs(table.distances), axis=None)) > 0:
            self.peaks.append(float(peak))
            self.judge.typical = statistics.median_low(self.peaks[:25])
        for key, inquiry in self.inquiries.items():
            if self.conduct.erratic or (mirrored and inquiry.axiom is SYMMETRY):
                continue
            if key in self.homes and inquiry.axiom is not TRIANGLE:
                continue
            dismissed = len(inquiry.dismissed)
            claims = inquiry.examine(table, exhaustive)
            for ruling in inquiry.dismissed[dismissed:]:
                # A mirrored value was never the function's answer, and may differ by rounding.
                if ruling.outcome is Outcome.UNCLEAR and not mirrored:
                    self.conduct.recheck(ruling.case)
            if inquiry.axiom is TRIANGLE:
                self.triangles.note(claims, self.judge.typical)
            if inquiry.refutation and key not in self.homes:
                self.homes[key] = claims
                inquiry.refutation = self.polisher.simplest(inquiry.refutation, claims)
        self.searched[POLISHING] += self.spent - before
        return table

    def conclude(self) -> Searched:
        before = self.spent
        findings = {key: self._finding(inquiry) for key, inquiry in self.inquiries.items()}
        self.conduct.compare_aliases(self.setting, self.judge.typical)
        self.searched[POLISHING] += self.spent - before
        notes = self.conduct.notes()
        for inquiry in self.inquiries.values():
            notes += (
                [] if inquiry.refutation or self.conduct.erratic else wording.float_notes(inquiry)
            )
        if self.members and not self.whole and len(self.homes) < len(AXIOMS):
            size = len(self.members)
            notes.append(f"The domain has only {size} points: --calls {size**2} would try all.")
        undefined = tuple(self.conduct.undefined.values())
        return Searched(
            findings,
            self.spent,
            dict(+self.searched),
            undefined,
            tuple(notes),
            bool(self.conduct.erratic),
        )

    def _finding(self, inquiry: Inquiry) -> Finding:
        axiom, tried, triangle = inquiry.axiom, inquiry.tried, inquiry.axiom is TRIANGLE
        if inquiry.refutation and not self.conduct.erratic:
            rulings: list[Ruling] = [inquiry.refutation]
            if triangle:
                home = self.homes[axiom.key]
                rulings = self.polisher.several(rulings[0], home, self.triangles.failing)
            witnesses = tuple(ruling.witness() for ruling in rulings)
            worst = ratio(rulings[-1].case) if triangle else None
            return Finding(axiom, Verdict.REFUTED, None, witnesses, tried, worst)

        tightest = self.triangles.tightest
        worst = min(ratio(tightest), 1.0) if triangle and tightest else None
        closest = wording.closest(inquiry, worst)
        if reason := self._obstacle(inquiry):
            return Finding(axiom, Verdict.INCONCLUSIVE, None, (), tried, worst, closest, reason)
        if self.whole and not inquiry.unexplained and (tried or not self.conduct.undefined):
            proof = wording.exhaustion(inquiry, self.whole)
            return Finding(axiom, Verdict.PROVED, proof, (), tried, worst, closest)
        return Finding(axiom, Verdict.UNREFUTED, None, (), tried, worst, closest)

    def _obstacle(self, inquiry: Inquiry) -> str:
        """Why finding nothing says nothing, if that is so."""
        if self.conduct.erratic:
            return self.conduct.erratic
        if self.cut_short:
            cause = f"timed out after {self.spent:,} of {self.effort.calls:,} calls"
            fits = int(float(f"{0.7 * self.spent:.2g}"))
            if fits < 50:
                return f"{cause}; raise --timeout"
            return f"{cause}; --calls {fits} would fit, or raise --timeout"
        # A function that fails on every (x, x) is listed as undefined, and judged on the rest.
        usable = self.inquiries[SYMMETRY.key].tried if self.conduct.undefined else 0
        if max(inquiry.tried, usable) >= (1 if self.whole else FEWEST_CASES):
            return ""
        if first := next(iter(self.conduct.undefined.values()), None):
            return f"too few usable points: on nearly all, the function {first.outcome}"
        if self.whole and np.isfinite(self.whole.distances).all():
            return ""  # a domain of one point has no pair to fail on
        hint = "; raise --calls" if self.left() < 9 and self.effort.calls < 100 else ""
        return f"too few usable points ({inquiry.tried} cases in {self.spent:,} calls){hint}"
