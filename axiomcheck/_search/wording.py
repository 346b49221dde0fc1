"""What an inquiry that found no counterexample has to say."""

import math
from collections.abc import Iterator

from axiomcheck._certify.judge import Ruling
from axiomcheck._certify.observed import Outcome
from axiomcheck._core.axioms import IDENTITY, NONNEGATIVITY, SEPARATION, SYMMETRY
from axiomcheck._core.findings import Proof, Step
from axiomcheck._search.conduct import quote
from axiomcheck._search.inquiry import Inquiry
from axiomcheck._search.table import Table

_CASES = {1: "points", 2: "pairs", 3: "triples"}


def closest(inquiry: Inquiry, tightest: float | None) -> str:
    axiom, nearest = inquiry.axiom, inquiry.nearest
    if not inquiry.tried:
        return "there was no case on which the function gave numbers"
    if not math.isfinite(nearest):
        return ""
    noise = ", which rounding may explain" if nearest > 0 else ""
    if axiom is NONNEGATIVITY:
        return f"the smallest distance was {0 - nearest:.3g}{noise}"
    if axiom is IDENTITY:
        return f"d(x,x) reached {nearest:.3g}{noise}" if nearest else "d(x,x) was always exactly 0"
    if axiom is SEPARATION:
        noise = "" if nearest else ", which rounding may explain"
        return f"the smallest distance between different points was {abs(nearest):.3g}{noise}"
    if axiom is SYMMETRY:
        apart = f"differed by up to {nearest:.3g}{noise}" if nearest else "were always equal"
        return f"d(x,y) and d(y,x) {apart}"
    if tightest is None:
        return ""
    if tightest >= 1 - 1e-12:
        return "the tightest triangle was an equality"
    if tightest > 0.999:
        return f"the tightest triangle had {1 - tightest:.2g} of d(x,y) + d(y,z) to spare"
    return f"d(x,z) reached {tightest:.1%} of d(x,y) + d(y,z)"


def float_notes(inquiry: Inquiry) -> Iterator[str]:
    """The largest effect of each kind that floating point had on an axiom that stands."""
    axiom = inquiry.axiom
    size = (lambda r: inquiry.apart(r.case)) if axiom is SEPARATION else _weight
    causes: dict[str, Ruling] = {}
    for ruling in sorted(inquiry.dismissed, key=size):
        ranged = ruling.outcome in (Outcome.UNDERFLOW, Outcome.OVERFLOW)
        if axiom is not SEPARATION or ruling.case.largest == 0:
            causes[ruling.outcome.capitalize() if ranged else "Rounding"] = ruling
    for cause, ruling in sorted(causes.items()):
        case = ruling.case
        # Without a formula or a measured noise to match, the cause is only the likely one.
        lead = f"{cause}, it seems" if ruling.outcome is Outcome.UNCLEAR else cause
        if axiom is SEPARATION:
            gap = inquiry.judge.domain._gap(*case.points)
            which = f"points as far as {gap:.2g} apart" if 0 < gap < math.inf else "unequal points"
            yield f"{lead}: {which} can come out at distance 0."
        elif axiom is IDENTITY:
            yield f"{lead}: d(x,x) can come out as {case.values[0]:.2g}, not 0."
        elif axiom is NONNEGATIVITY:
            yield f"{lead}: a distance can come out as {case.values[0]:.2g}, below 0."
        else:
            name = "symmetry" if axiom is SYMMETRY else "the triangle inequality"
            yield f"{lead}: {name} can be off by {case.excess:.2g} in {case.largest:.2g}."
    if not causes and inquiry.last_digits:
        name = "symmetry" if axiom is SYMMETRY else "the triangle inequality"
        yield f"Rounding: {name} can be off in the last digit ({inquiry.last_digits:.0e} relative)."


def _weight(ruling: Ruling) -> float:
    """Large both in itself and beside its distances."""
    return ruling.case.excess * ruling.case.margin**2


def exhaustion(inquiry: Inquiry, table: Table) -> Proof:
    size, cases = len(table.points), _CASES[len(inquiry.axiom.points)]
    scope = f"all {size:,} points of the domain"
    steps = [Step(f"The domain has {size:,} points. The function was called on every pair.")]
    gaps = (table.distances != table.distances).nonzero()
    if len(gaps[0]):
        example = quote([table.points[at[0]] for at in gaps], table.params)
        scope += ", where the function is defined"
        steps.append(Step(f"Left out: {len(gaps[0]):,} on which it is undefined, as {example}."))
    steps.append(Step(f"{inquiry.axiom.statement} holds for all {inquiry.tried:,} {cases}."))
    if inquiry.nearest > 0:
        steps.append(Step(f"Ties are off by at most {inquiry.nearest:.2g}, which is rounding."))
    return Proof(f"all {inquiry.tried:,} {cases} tried", scope, tuple(steps))
