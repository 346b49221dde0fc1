"""From a confirmed case to the counterexamples that a reader is shown."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from axiomcheck._certify.case import Case
from axiomcheck._certify.judge import Judge, Ruling
from axiomcheck._certify.zeros import ZERO
from axiomcheck._core.axioms import SEPARATION
from axiomcheck._core.domain import Point, Points
from axiomcheck._core.params import Params, Range
from axiomcheck._search.inquiry import ratio
from axiomcheck._search.simplicity import cost
from axiomcheck._search.simplify import simplify
from axiomcheck._search.table import Claims

# A simpler case must keep this margin, or a tenth of the original's if that is less.
VISIBLE = 1e-3
# Of the worst triangle's lead over 1, the share that simplifying must keep.
KEPT_RATIO = 0.97
# Triangles whose ratios are this close teach the same thing.
ALIKE = 1.02
WORST_RULINGS = 4


@dataclass(frozen=True)
class Polisher:
    judge: Judge
    params: Params
    calls: int  # for simplifying one case
    known: Sequence[Point] = ()

    def simplest(self, ruling: Ruling, claims: Claims) -> Ruling:
        keeps = _visible(ruling.case)
        start = next((case for case in _by_cost(claims) if keeps(case)), ruling.case)
        return self._descend(ruling, start, keeps)

    def several(self, first: Ruling, home: Claims, failing: list[Case]) -> list[Ruling]:
        """The simplest triangle, a different one from its pool, and the worst that is confirmed."""
        found = [first]
        distinct = {case.values: case for case in failing if ratio(case) > ratio(first.case)}
        ranked = sorted(distinct.values(), key=lambda case: (-ratio(case), -case.excess))
        solid = [case for case in ranked if case.excess > VISIBLE * self.judge.typical]
        rulings = map(self.judge.rule, ranked[:WORST_RULINGS] + solid[:WORST_RULINGS])
        if worst := next((ruling for ruling in rulings if ruling.broken), None):
            worst = self._descend(worst, worst.case, _as_bad(worst.case))
            found += [worst] * (ratio(worst.case) > ratio(first.case))
        ends = [ratio(ruling.case) for ruling in found]
        for case in _by_cost(home):
            unlike = all(max(ratio(case) / end, end / ratio(case)) > ALIKE for end in ends)
            if len(found) > 1 and unlike and case.margin > VISIBLE and ratio(case) < ends[-1]:
                if (other := self.judge.rule(case)).broken:
                    other = self._descend(other, case, _as_bad(case, ratio(case) * ALIKE))
                    found.insert(1, other)
                break
        return found

    def _descend(self, ruling: Ruling, start: Case, keeps: Callable[[Case], bool]) -> Ruling:
        subject, trail = self.judge.subject, [start]

        def holds(points: Points, params: Params | None = None) -> bool:
            case = trail[-1].at(subject, points, params)
            if kept := self.judge.shows(case) and keeps(case):
                trail.append(case)
            return kept

        for name, span in self.params.items():
            for value in span.samples() if isinstance(span, Range) else ():
                if holds(start.points, {**trail[-1].params, name: value}):
                    break
        tests = self.calls // len(start.axiom.pairs)
        simplify(self.judge.domain, start.points, holds, tests, self.known)
        # The simplest may sit on a knife's edge, so the judge has the last word.
        for back in (1, 2, 4, 8):
            case = trail[max(len(trail) - back, 0)]
            if case is ruling.case:
                break
            if (simpler := self.judge.rule(case)).broken:
                return simpler
        return ruling


def _by_cost(claims: Claims) -> list[Case]:
    """A table's failing cases, the simplest first."""
    zero = claims.axiom is SEPARATION
    failing = np.flatnonzero(claims.excess == 0 if zero else claims.excess > 0)
    costs = np.array([cost(point) for point in claims.table.points])
    order = np.argsort(costs[claims.tuples[:, failing]].sum(axis=0).round(6), kind="stable")
    return [claims.case(i) for i in failing[order[:64]]]


def _visible(original: Case) -> Callable[[Case], bool]:
    if original.axiom is SEPARATION:
        return lambda case: case.largest <= min(4 * original.largest, ZERO)
    margin = min(original.margin / 10, VISIBLE)
    size = min(original.excess * VISIBLE, VISIBLE**2)
    return lambda case: case.margin >= margin and case.excess >= size


def _as_bad(original: Case, at_most: float = math.inf) -> Callable[[Case], bool]:
    least, visible = 1 + (ratio(original) - 1) * KEPT_RATIO, _visible(original)
    return lambda case: visible(case) and least <= ratio(case) <= at_most
