"""Search proposes, and this judges: by the formula where there is one, else by measurement."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from axiomcheck._certify import noise
from axiomcheck._certify.case import Case
from axiomcheck._certify.observed import Outcome, observe, out_of_range
from axiomcheck._certify.zeros import ZERO, observe_zero
from axiomcheck._core.axioms import SEPARATION
from axiomcheck._core.domain import Domain
from axiomcheck._core.findings import Evidence, Witness
from axiomcheck._core.subject import Subject

if TYPE_CHECKING:
    from axiomcheck._certify.exact import Settled
    from axiomcheck._symbolic import Formula


@dataclass(frozen=True)
class Ruling:
    case: Case
    outcome: Outcome
    settled: "Settled | None" = None  # if the formula decided

    @property
    def broken(self) -> bool:
        return self.outcome is Outcome.BROKEN

    def witness(self) -> Witness:
        case, settled = self.case, self.settled
        if settled is None:
            return Witness(case.points, case.params, case.values, Evidence.OBSERVED)
        return Witness(case.points, case.params, case.values, settled.evidence, settled.exact)


@dataclass
class Judge:
    subject: Subject
    domain: Domain
    formula: "Formula | None"
    proved: Collection[str]
    typical: float = 1.0  # an ordinary distance of this function, kept up by the search

    def shows(self, case: Case) -> bool:
        """Whether the function's own values break the axiom, as a reader would see them."""
        if any(map(math.isnan, case.values)):
            return False
        if case.axiom is SEPARATION:
            return case.largest <= ZERO and not self.domain.same(*case.points)
        return case.excess > 0

    def rule(self, proposed: Case) -> Ruling:
        case = proposed.at(self.subject, proposed.points)
        if not self.shows(case):
            return Ruling(proposed, Outcome.UNCLEAR)
        shape, proved = self.domain._shape(), case.axiom.key in self.proved
        if self.formula is not None and shape is not None:
            from axiomcheck._certify.exact import settle

            settled = settle(self.formula, shape, case.axiom, case.points, case.params)
            if settled.broken and self._agrees(case, settled):
                return Ruling(case, Outcome.BROKEN, settled)
            near_miss = case.axiom is SEPARATION and case.approximate
            proved = proved or (settled.broken is False and not near_miss)
        if proved:
            return Ruling(case, out_of_range(self.subject, case) or Outcome.ROUNDING)
        test = observe_zero if case.axiom is SEPARATION else observe
        outcome = test(self.subject, self.domain, case, self.typical)
        return Ruling(case, Outcome.UNCLEAR if self.subject.expired else outcome)

    def _agrees(self, case: Case, settled: "Settled") -> bool:
        """Whether the function's values are the formula's, so that one speaks for the other."""
        for (i, j), seen, true in zip(case.axiom.pairs, case.values, settled.values, strict=True):
            error = abs(seen - true) - ZERO * max(case.largest, self.typical)
            x, y = case.points[i], case.points[j]
            if error > 0 and error > noise.MARGIN * noise.spread(self.subject, x, y, case.params):
                return False
        return True
