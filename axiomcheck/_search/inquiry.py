"""What is known so far about one axiom, and which of a pool's cases deserve a ruling."""

import math
from collections.abc import Iterator

import numpy as np

from axiomcheck._certify import noise
from axiomcheck._certify.case import Case
from axiomcheck._certify.judge import Judge, Ruling
from axiomcheck._certify.observed import Outcome, rounding_noise
from axiomcheck._certify.zeros import DISTINCT, ZERO
from axiomcheck._core.axioms import NONNEGATIVITY, SEPARATION, TRIANGLE, Axiom
from axiomcheck._core.domain import Array
from axiomcheck._search.table import Claims, Table

# An excess within this share of the distances is their last digits, and needs no ruling.
LAST_DIGITS = 8 * noise.EPSILON
# After so many false leads, only those that survive a cheap test go to the formula.
FALSE_LEADS = 4
# Zeros looked at in one pool, and rulings asked for on one exhaustive table.
ZEROS_PER_POOL = 4
EXHAUSTIVE_RULINGS = 40
# Beside the largest distance, more than float32 leaves of a zero even under a square root.
FAINT = 0.01
# Noise beyond this share of a typical distance could hide a real failure, and so bars a proof.
EXCUSED = 1e-3


class Inquiry:
    def __init__(self, axiom: Axiom, judge: Judge) -> None:
        self.axiom, self.judge = axiom, judge
        self.tried = 0
        self.refutation: Ruling | None = None
        self.dismissed: list[Ruling] = []
        self._apart: list[float] = []  # of each dismissed zero
        self.unexplained = False  # some failure was neither confirmed nor put down to noise
        self.nearest = -math.inf  # the largest excess seen
        self.last_digits = 0.0  # the largest margin too small to need a ruling

    def examine(self, table: Table, exhaustive: bool = False) -> Claims:
        claims = Claims(self.axiom, table, exhaustive or self.axiom is NONNEGATIVITY)
        self.tried += len(claims)
        if self.refutation or not len(claims):
            return claims
        leads = self._zeros if self.axiom is SEPARATION else self._excesses
        for count, case in enumerate(leads(claims, exhaustive)):
            if count >= EXHAUSTIVE_RULINGS:
                self.unexplained = True
                break
            if not exhaustive and self._familiar(case):
                continue
            ruling = self._rule(case)
            if ruling.broken:
                self.refutation = ruling
                break
            self.dismissed.append(ruling)
            if self.axiom is SEPARATION:
                self._apart.append(self.apart(ruling.case))
            slight = self.axiom is not SEPARATION and case.excess <= EXCUSED * self.judge.typical
            self.unexplained |= not (slight and ruling.outcome is Outcome.ROUNDING)
        return claims

    def _rule(self, case: Case) -> Ruling:
        judge = self.judge
        screened = judge.formula and len(self.dismissed) >= FALSE_LEADS
        if screened and 0 < case.excess <= rounding_noise(judge.subject, case):
            return Ruling(case, Outcome.ROUNDING)
        return judge.rule(case)

    def _excesses(self, claims: Claims, exhaustive: bool) -> Iterator[Case]:
        top = float(claims.excess.max())
        self.nearest = max(self.nearest, top)
        if top <= 0:
            return
        failing = np.flatnonzero(claims.excess > 0)
        margins = claims.excess[failing] / claims.largest[failing]
        if margins.max() <= LAST_DIGITS:
            self.last_digits = max(self.last_digits, float(margins.max()))
            return
        failing, margins = failing[margins > LAST_DIGITS], margins[margins > LAST_DIGITS]
        # Noise tends to win on one of these counts, and a real failure on the other.
        best = [failing[claims.excess[failing].argmax()], failing[margins.argmax()]]
        if exhaustive:
            _, distinct = np.unique(claims.values[:, failing], axis=1, return_index=True)
            best += failing[distinct[np.argsort(-margins[distinct], kind="stable")]].tolist()
        yield from map(claims.case, dict.fromkeys(best))

    def _zeros(self, claims: Claims, exhaustive: bool) -> Iterator[Case]:
        domain, sizes = self.judge.domain, claims.largest
        self.nearest = max(self.nearest, -float(sizes.min(initial=math.inf, where=sizes > 0)))
        small = np.flatnonzero(sizes <= ZERO * min(1.0, float(sizes.max())))
        if exhaustive:
            self.unexplained |= self._blurred(claims)
        elif len(small):
            # Where d(x,y) = d(y,x), one of the two will do.
            i, j = claims.tuples[:, small]
            small = small[(i < j) | (claims.table.distances[j, i] != claims.values[0, small])]
            small = small[:: len(small) // (ZEROS_PER_POOL + 1) + 1]
        leads = []
        for case in map(claims.case, small):
            if domain.same(*case.points):
                continue
            self.nearest = max(self.nearest, case.excess)
            apart = self.apart(case)
            # A distance that is small because its points are near is no lead.
            if case.largest <= ZERO * min(apart, 1) ** 2 * self.judge.typical:
                leads.append((apart, case))
        leads.sort(key=lambda lead: (lead[1].largest > 0, -lead[0]))
        yield from (case for _, case in (leads if exhaustive else leads[:1]))

    def _blurred(self, claims: Claims) -> bool:
        """Whether some distance between different points may be noise on a true zero."""
        domain, sizes = self.judge.domain, claims.largest
        own = np.fmax.reduce(np.abs(claims.table.distances.diagonal()), initial=0.0)
        faint = np.flatnonzero(sizes <= FAINT * sizes.max())
        for case in map(claims.case, faint[np.argsort(sizes[faint], kind="stable")]):
            if not domain.same(*case.points):
                blur = own + rounding_noise(self.judge.subject, case) + LAST_DIGITS * sizes.max()
                return bool(case.largest <= noise.MARGIN * blur)
        return False

    def apart(self, case: Case) -> float:
        domain = self.judge.domain
        size = max(noise.magnitude(case.points), domain._width())
        return domain._gap(*case.points) / size

    def _familiar(self, case: Case) -> bool:
        """Whether cases much like this one have been dismissed already."""
        if self.axiom is SEPARATION:
            apart = self.apart(case)
            alike = [
                ruling
                for ruling, other in zip(self.dismissed, self._apart, strict=True)
                if (ruling.case.largest > 0) == (case.largest > 0)
                and (apart / 10 <= other <= apart * 10 or apart < DISTINCT**2)
            ]
        else:
            alike = [
                ruling
                for ruling in self.dismissed
                if case.excess <= 4 * ruling.case.excess and case.margin <= 4 * ruling.case.margin
                if case.excess >= 1e-4 * ruling.case.excess or case.margin < 1e-3
            ]
        allowed = 1 if self.axiom.key in self.judge.proved else 3
        return len(alike) >= allowed and not case.approximate


def ratio(case: Case) -> float:
    """A triangle's d(x,z) / (d(x,y) + d(y,z)); infinite for a detour of no length."""
    claim = TRIANGLE.about(case.values)
    return float(claim.left / claim.right) if claim.right > 0 else math.inf


class Triangles:
    """The tightest and the worst triangles seen, pool by pool."""

    def __init__(self) -> None:
        self.tightest: Case | None = None  # of those that hold
        self.failing: list[Case] = []
        self.promising: list[Case] = []  # nearly tight, and not because two points nearly meet

    def note(self, claims: Claims, typical: float) -> None:
        if not len(claims):
            return
        direct, first, second = claims.values
        detour = first + second
        ratios: Array = np.where(direct > 0, direct / np.maximum(detour, 0), 0)
        if ratios.max() > 1 + ZERO:
            clear = claims.excess > ZERO * max(float(claims.largest.max()), typical)
            for chosen in clear, clear & (claims.excess > 1e-3 * typical):
                if chosen.any():
                    self.failing.append(claims.case(np.where(chosen, ratios, 0).argmax()))
        # A detour through x or z itself is an equality under any distance.
        shorter = np.minimum(first, second)
        proper = shorter > 0
        held = np.where(proper & (ratios <= 1 + LAST_DIGITS), ratios, 0)
        best = held.argmax()
        if held[best] > (ratio(self.tightest) if self.tightest else 0):
            self.tightest = claims.case(best)
        slack = claims.excess / shorter
        slack = np.where(proper & (slack < -ZERO), slack, -np.inf)
        if slack.max() > -1:
            self.promising.append(claims.case(slack.argmax()))
