"""The test for a black box: does a violation stand clear of the function's own noise?"""

from collections.abc import Iterator
from enum import StrEnum
from functools import partial

from axiomcheck._certify import noise
from axiomcheck._certify.case import Case
from axiomcheck._certify.noise import MARGIN
from axiomcheck._certify.rounding import directed_modes, watching_range
from axiomcheck._core.domain import Domain, Points
from axiomcheck._core.subject import Subject

# Stairs are rounding only while they are small beside the distances.
SMALL_SHARE = 0.02
# Beside a typical distance, twice what a root makes of the last digit of a float16.
HALF_ROOT = 2 * noise.HALF_EPSILON**0.5
# A function whose values are all smaller may be showing nothing but roots of last digits.
LEAST_GROSS = 2e-3
# Noise assumed, beside a typical distance, where it cannot be provoked: the root of a last digit.
UNMEASURED_NOISE = 2e-8


class Outcome(StrEnum):
    BROKEN = "broken"
    ROUNDING = "rounding"
    UNDERFLOW = "underflow"
    OVERFLOW = "overflow"
    UNCLEAR = "unclear"  # above the noise, but not safely


def out_of_range(subject: Subject, case: Case) -> Outcome | None:
    """Whether underflow or overflow had a hand in the values."""
    for i, j in case.axiom.pairs:
        _, event = watching_range(partial(subject, case.points[i], case.points[j], case.params))
        if event:
            return Outcome(event)
    return None


def rounding_noise(subject: Subject, case: Case) -> float:
    """How far the values move in all under directed rounding."""
    return sum(
        noise.deviation(
            value, noise.rerounded(subject, case.points[i], case.points[j], case.params)
        )
        for (i, j), value in zip(case.axiom.pairs, case.values, strict=True)
    )


def jitter_noise(subject: Subject, domain: Domain, case: Case) -> float | None:
    """How far they move with the points' last digits; None if the points cannot be moved."""
    runs = [case.at(subject, points).values for points in noise.jittered(domain, case.points)]
    if not runs:
        return None
    return sum(noise.deviation(v, [run[k] for run in runs]) for k, v in enumerate(case.values))


def observe(subject: Subject, domain: Domain, case: Case, typical: float) -> Outcome:
    """Judge an inequality or an equation. `typical` is an ordinary distance of this function."""
    gap, rounding = case.excess, rounding_noise(subject, case)
    least = rounding + noise.resolution(case.values)
    if not directed_modes():
        least += UNMEASURED_NOISE * max(typical, case.largest)
    if noise.precision((*case.values, typical)) == noise.HALF_EPSILON:
        least += noise.assumed(case.values, typical)  # float16 is rounded in software
    if event := out_of_range(subject, case):
        return event
    if gap <= MARGIN * least:
        return Outcome.ROUNDING if gap <= 2 * least else Outcome.UNCLEAR
    # A gross failure in exact arithmetic may hang on exact values, which any jitter would lose.
    gross = gap >= max(SMALL_SHARE * max(typical, case.largest), LEAST_GROSS)
    if gross and rounding == 0 and noise.is_plain(case.points):
        return Outcome.BROKEN

    jitter = jitter_noise(subject, domain, case)
    if jitter is None:
        # Caches and some libraries ignore the rounding mode, and nothing else can expose them here.
        measured = rounding > 0 and noise.is_plain(case.points)
        # A zero may be what is left of two sums as large as the points themselves.
        scale = max(typical, noise.magnitude(case.points)) if 0 in case.values else typical
        jitter = typical * noise.EPSILON if measured else noise.assumed(case.values, scale)
    if gap <= MARGIN * jitter:
        return Outcome.ROUNDING if gap <= 2 * jitter else Outcome.UNCLEAR

    def survives(copies: Iterator[Points]) -> bool:
        return all(gap / 2 <= case.at(subject, points).excess <= gap * 2 for points in copies)

    if not survives(noise.shaken(domain, case.points)):
        return Outcome.UNCLEAR
    # A function blind to last digits may round to 16 bits, which no rounding mode reaches.
    steady = jitter > 0 or survives(noise.shaken(domain, case.points, noise.JOLT, noise.JOLTS))
    if gross and steady and (jitter > 0 or gap > HALF_ROOT * typical):
        return Outcome.BROKEN

    stair = max(
        noise.step_size(subject, domain, case.points[i], case.points[j], case.params)
        for i, j in case.axiom.pairs
    )
    meant = noise.is_deliberate(stair) and case.margin >= SMALL_SHARE
    return Outcome.BROKEN if meant or (steady and gap > MARGIN * stair) else Outcome.UNCLEAR
