"""What a law's record has to say beside its verdict."""

import math
from collections.abc import Iterable, Iterator

from axiomcheck._certify.judge import Ruling
from axiomcheck._certify.observed import noise
from axiomcheck._certify.observed.measurements import Diagnosis
from axiomcheck._core.law import AtMost, Equal, Unequal
from axiomcheck._core.points import round_up
from axiomcheck._search.record import LawRecord
from axiomcheck.domains._given import Given

# Fractions of a typical distance: rounding error above UNSAFE makes the code unsafe to use, and a
# violation below TINY may be a solver's tolerance.
UNSAFE, TINY = 0.01, 1e-3
# Rounding error is to be expected at points more than this many times the domain's usual size.
ORDINARY = 1000


def closest(record: LawRecord, tightest: float | None) -> str:
    nearest = record.nearest
    if not record.tried:
        return "" if record.law.moves else "there was no case on which the function gave numbers"
    if not math.isfinite(nearest):
        return ""
    caveat = ", which rounding may explain" if nearest > record.tolerated else ""
    match record.law.worded:
        case Unequal():
            caveat = "" if nearest else ", which rounding may explain"
            return f"the smallest distance between different points was {abs(nearest):.3g}{caveat}"
        case AtMost(0):
            return f"the smallest distance was {0 - nearest:.3g}{caveat}"
        case Equal(term, 0):
            return f"{term} reached {nearest:.3g}{caveat}" if nearest else f"{term} was always 0"
        case Equal(left, right):
            apart = f"differed by up to {nearest:.3g}{caveat}" if nearest else "were always equal"
            return f"{left} and {right} {apart}"
    if tightest is None:
        return ""
    if tightest >= 1 - 1e-12:
        return "the tightest triangle was an equality"
    if tightest > 0.999:
        return f"the tightest triangle had {1 - tightest:.2g} of d(x,y) + d(y,z) to spare"
    return f"d(x,z) reached {tightest:.1%} of d(x,y) + d(y,z)"


def notes(record: LawRecord) -> Iterator[str]:
    """Notes on one law: the largest dismissed violation of each cause, if the law is not refuted.

    A refuted law gets a note only if all its violations are tiny.
    """
    law = record.law
    if record.refutation:
        case = record.refutation.case
        # A solver's error is no whole number, however small that is beside other distances.
        if 0 < record.nearest < TINY * case.typical and not case.has_whole_values:
            yield (
                f"The failures of {law.name} are tiny beside the distances. If the function has a"
                f" solver inside, pass --tolerance {round_up(2 * record.nearest, 1):g}."
            )
        return
    if record.tolerated:
        yield f"Within the tolerance, {law.name} fails by up to {record.tolerated:.2g}."
    size = (lambda r: record.apart(r.case)) if law.forbids_zero else _weight
    causes: dict[str, Ruling] = {}
    for ruling in sorted(record.dismissed, key=size):
        named = ruling.outcome in (Diagnosis.UNDERFLOW, Diagnosis.OVERFLOW, Diagnosis.SOLVER)
        if not law.forbids_zero or ruling.case.largest == 0:
            causes[ruling.outcome.capitalize() if named else "Rounding"] = ruling
    for cause, ruling in sorted(causes.items()):
        # Without a formula or a measured noise to match, the cause is only the likely one.
        opening = f"{cause}, it seems" if ruling.outcome is Diagnosis.UNCLEAR else cause
        yield f"{opening}: {_describe_error(record, ruling)}."
    if not causes and (error := record.rounding_error):
        yield f"Rounding: {law.name} can be off by a relative error of {error:.0e}."


def unsafe(records: Iterable[LawRecord]) -> str:
    """The largest violation attributed to rounding, if it is large and its points are ordinary."""
    errors = []
    for record in records:
        domain = record.domain
        reach = math.inf if isinstance(domain, Given) else ORDINARY * domain._reach()
        for ruling in () if record.refutation else record.dismissed:
            case, rounding = ruling.case, ruling.outcome is Diagnosis.ROUNDING
            if (
                rounding
                and case.excess >= UNSAFE * case.typical
                and noise.magnitude(case.points) <= reach
            ):
                errors.append((case.excess, case.law.name, case.typical))
    if not errors:
        return ""
    excess, name, typical = max(errors)
    return f"rounding breaks {name} by {excess:.2g}, where a typical distance is {typical:.2g}"


def _describe_error(record: LawRecord, ruling: Ruling) -> str:
    case = ruling.case
    match case.law.worded:
        case Unequal():
            gap = record.domain._gap(*case.points)
            which = f"points as far as {gap:.2g} apart" if 0 < gap < math.inf else "unequal points"
            return f"{which} can come out at distance 0"
        case Equal(term, 0):
            return f"{term} can come out as {case.values[0]:.2g}, not 0"
        case AtMost(0):
            return f"a distance can come out as {case.values[0]:.2g}, below 0"
    return f"{case.law.name} can be off by {case.excess:.2g} in {case.largest:.2g}"


def _weight(ruling: Ruling) -> float:
    """Ranks violations, preferring those that are large both absolutely and relatively."""
    return ruling.case.excess * ruling.case.margin**2
