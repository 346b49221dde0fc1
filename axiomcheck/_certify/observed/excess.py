"""Is the violation of an inequality or an equation real? Decided by calling the function again.

`TESTS`, at the end of this file, are tried in order, and the first to give an outcome decides.
Each may therefore assume that those before it gave none. The excess is the amount by which the
law fails, such as d(x,z) - d(x,y) - d(y,z).
"""

import math
from functools import cached_property

from axiomcheck._calling.rounding import directed_modes
from axiomcheck._calling.under_test import HUGE
from axiomcheck._certify.observed import noise
from axiomcheck._certify.observed.measurements import Diagnosis, Measurements, underflow_or_overflow
from axiomcheck._certify.observed.noise import TIMES_NOISE
from axiomcheck._certify.observed.solvers import calls_a_solver

# A violation is large if it is at least this fraction of the distances.
SMALL_SHARE = 0.02
# It must also be this large in itself. Otherwise all of the function's values, the typical one
# too, may be square roots of float32 rounding errors.
LEAST_LARGE = 2e-3
# A float16 error of ε becomes √ε under a square root. This is twice that.
HALF_ROOT = 2 * noise.HALF_EPSILON**0.5
# The noise that is assumed where the rounding mode cannot be set, as a fraction of the distances:
# about the square root of a float64 rounding error.
UNMEASURED_NOISE = 2e-8
# The directed modes agree if they are this many times nearer to each other than to the usual mode.
AGREEMENT = 1e6
# Three values that were rounded to bfloat16 can be off by this fraction of the distances in all.
SIXTEEN_BIT_ERROR = 2.0**-7
# The most that is put down to a solver, as a fraction of the distances. It is far above the usual
# tolerances, because `quad` can miss a kink and be wrong by much more than it estimates.
SOLVER_ERROR = 1e-3


class ExcessMeasurements(Measurements):
    """The measurements that the tests of an inequality or an equation compare its excess with."""

    @property
    def scale(self) -> float:
        return max(self.typical, self.case.largest)

    @property
    def large(self) -> bool:
        return self.case.excess >= max(SMALL_SHARE * self.scale, LEAST_LARGE)

    @cached_property
    def least_noise(self) -> float:
        """The noise that directed rounding shows, plus the errors that it cannot show."""
        case, typical = self.case, self.typical
        least = self.rounding + noise.resolution(case.values)
        # A constant that should be 0, such as 1 - 0.9 - 0.1, was rounded before the call.
        least += min(typical, 1) * noise.EPSILON / 8
        if not directed_modes():
            least += UNMEASURED_NOISE * self.scale
        # Float16 is rounded in software, which ignores the rounding mode.
        if noise.precision((*case.values, typical)) == noise.HALF_EPSILON:
            least += case.effect(noise.assumed(case.values, typical))
        return least

    @cached_property
    def rounds_its_output(self) -> bool:
        """Whether directed rounding moved a value by a decimal step, not counted as noise."""
        return self.case.effect(map(noise.deviation, self.case.values, self.runs)) > self.rounding

    @cached_property
    def measured_noise(self) -> float | None:
        """The effect of moving the points by a few ulps; None if they cannot be moved."""
        nearby = self.domain._nearby() if self.rounds_its_output else None
        return self.perturbation_noise(nearby or self.domain)

    @cached_property
    def point_noise(self) -> float:
        """The measured effect of perturbing the points by a few ulps, or else an estimate of it."""
        if self.measured_noise is not None:
            return self.measured_noise
        case, domain, typical = self.case, self.domain, self.typical
        # Points on the axes of a sphere cannot be perturbed, so float32 noise is assumed.
        if domain._normalised:
            return case.effect(noise.assumed(case.values, typical, 2.0**-23))
        # The function obeys the rounding mode and its input is exact, so its noise is known.
        if self.rounding > 0 and self.exact_points:
            return typical * noise.EPSILON
        # If the case will be tested again on perturbed points, be as pessimistic as possible here.
        retested = domain._nearby() is not None
        # A zero may be what is left of two sums as large as the points themselves.
        cancelled = retested or 0 in case.values
        scale = max(typical, noise.magnitude(case.points)) if cancelled else typical
        # Short decimal values are unlikely to contain rounding errors.
        if all(map(noise.is_short, case.values)) and not retested:
            return scale * noise.EPSILON
        return case.effect(noise.assumed(case.values, scale, domain._epsilon))

    @cached_property
    def steady(self) -> bool:
        """Whether 16-bit rounding is ruled out as the cause.

        A 16-bit computation would not respond to ulps of the points, so any such response rules it
        out. Otherwise the violation must remain when the points are rescaled by up to 1%.
        """
        copies = noise.rescaled(
            self.domain, self.case.points, noise.LARGE_RESCALING, noise.LARGE_RESCALINGS
        )
        return self.point_noise > 0 or self.survives(copies)

    @cached_property
    def step(self) -> float:
        """The largest quantisation step of the output near these points; about 0 if it has none."""
        case = self.case
        some = case.law.pairs[:: len(case.values) // 8 + 1]  # a weighted law has hundreds
        pairs = ((case.points[i], case.points[j]) for i, j in some)
        return max(noise.step_size(self.under_test, self.domain, *p, case.params) for p in pairs)

    def within(self, level: float) -> Diagnosis | None:
        """ROUNDING for an excess up to twice this noise, UNCLEAR up to 16 times, else None."""
        if self.case.excess > TIMES_NOISE * level:
            return None
        return Diagnosis.ROUNDING if self.case.excess <= 2 * level else Diagnosis.UNCLEAR


def infinite_excess(seen: ExcessMeasurements) -> Diagnosis | None:
    """An infinite distance counts if the code chose it, as `inf if gap > 2 else gap` does.

    If another value is huge, it is an overflow. If another rounding mode removes it, a rounding
    error decided a comparison.
    """
    case = seen.case
    if not math.isinf(case.excess):
        return None
    if any(HUGE * max(seen.typical, 1) < abs(value) < math.inf for value in case.values):
        return Diagnosis.OVERFLOW
    in_every_mode = all(case.law.excess(values) > 0 for values in zip(*seen.runs, strict=True))
    return Diagnosis.BROKEN if in_every_mode else Diagnosis.UNCLEAR


def solver_error(seen: ExcessMeasurements) -> Diagnosis | None:
    """The function runs an iterative solver, and the excess is at most 0.1% of the distances.

    A solver's error is the same in every rounding mode and at nearby points, so it passes for a
    real violation in all other tests. Example: arc length by `quad` is additive only to 1e-8.
    This comes before the test for underflow, because `quad` often underflows harmlessly.
    """
    case = seen.case
    if case.excess > SOLVER_ERROR * seen.scale:
        return None
    i, j = case.law.pairs[case.values.index(max(case.values, key=abs))]
    solved = calls_a_solver(seen.under_test, case.points[i], case.points[j], case.params)
    return Diagnosis.SOLVER if solved else None


def wrong_branch(seen: ExcessMeasurements) -> Diagnosis | None:
    """A large violation under round-to-nearest alone, and at rescaled points too, is a bug.

    Ordinary rounding errors make the three directed modes differ from each other. If they agree,
    and only the usual mode is far off, rounding has sent the code down a wrong branch. Example:
    an `if total == 1` that holds for the usual rounding of a sum, and for no other.
    """
    half = seen.case.excess / 2
    if not seen.large or seen.rounding < half:
        return None
    if AGREEMENT * seen.case.effect(max(run) - min(run) for run in seen.runs) >= half:
        return None
    copies = list(noise.rescaled(seen.domain, seen.case.points, count=noise.LARGE_RESCALINGS))
    return Diagnosis.BROKEN if copies and seen.survives(copies) else None


def within_rounding_noise(seen: ExcessMeasurements) -> Diagnosis | None:
    """The excess is at most 16 times what rounding up or down does to the same values.

    Example: on three collinear points, Euclidean distance breaks the triangle inequality by
    4e-16, and rounding up moves each distance by as much. The noise includes one ulp of the format
    that the values seem to have, so most failures of a float16 result are also decided here.
    """
    return seen.within(seen.least_noise)


def large_at_exact_points(seen: ExcessMeasurements) -> Diagnosis | None:
    """A large violation counts if the points are exactly representable and no mode changes it.

    It is accepted before the points are perturbed, since it may depend on their exact values.
    Example: a special case for `x == 0`.
    """
    return Diagnosis.BROKEN if seen.large and seen.rounding == 0 and seen.exact_points else None


def tie_at_fixed_points(seen: ExcessMeasurements) -> Diagnosis | None:
    """A value moves by a decimal step with the rounding mode, and the points cannot be moved.

    It may be a tie that a rounding error decided. Example: ceil(0.1 * 3 * 10) is 4, not 3.
    """
    return Diagnosis.UNCLEAR if seen.measured_noise is None and seen.rounds_its_output else None


def within_perturbation_noise(seen: ExcessMeasurements) -> Diagnosis | None:
    """The excess is at most 16 times what moving the points by a few ulps does to the values.

    This finds the noise of code that ignores the rounding mode. Example: sqrt(x·x + y·y - 2 x·y)
    in JAX, whose cancellation error changes whenever the points move by an ulp.
    """
    return seen.within(seen.point_noise)


def sixteen_bit_values(seen: ExcessMeasurements) -> Diagnosis | None:
    """The points cannot be moved, the values are short binary fractions, and the excess is small.

    Rounding modes do not affect 16-bit floats, so the values are the only sign of them. This
    catches those that `within_rounding_noise` does not recognise as float16. Example: the Jaccard
    distance of sets, rounded to bfloat16.
    """
    values = seen.case.values
    short = all(noise.fits(v, 20) for v in values) and any(v * 8 % 1 for v in values)
    small = seen.case.excess <= SIXTEEN_BIT_ERROR * seen.scale
    return Diagnosis.UNCLEAR if short and small and seen.measured_noise is None else None


def gone_after_rescaling(seen: ExcessMeasurements) -> Diagnosis | None:
    """The violation must remain when the points are rescaled by up to 0.001%.

    Example: a function that casts its points to float32 does not notice float64 ulps, but makes
    new rounding errors on the rescaled points.
    """
    return (
        None if seen.survives(noise.rescaled(seen.domain, seen.case.points)) else Diagnosis.UNCLEAR
    )


def large_and_steady(seen: ExcessMeasurements) -> Diagnosis | None:
    """A large violation counts, unless it could be the square root of a float16 error.

    Example: squared Euclidean distance, where 4 > 1 + 1 at any points near 0, 1 and 2.
    """
    beyond_float16 = seen.point_noise > 0 or seen.case.excess > HALF_ROOT * seen.typical
    return Diagnosis.BROKEN if seen.large and seen.steady and beyond_float16 else None


def deliberate_rounding(seen: ExcessMeasurements) -> Diagnosis | None:
    """Output in decimal steps is what the code asks for, so a violation by such steps counts.

    Example: with round(abs(x - y), 2), the points 0, 0.004 and 0.008 give 0.01 > 0 + 0. Coarser
    steps make a large violation, which `large_and_steady` has already accepted.
    """
    meant = seen.case.margin >= SMALL_SHARE and noise.is_deliberate(seen.step)
    return Diagnosis.BROKEN if meant else None


def within_quantisation(seen: ExcessMeasurements) -> Diagnosis | None:
    """If the output is quantised, a small violation must exceed 16 quantisation steps.

    If the function ignores ulps, the violation must also remain when the points are rescaled by
    up to 1%. Examples: a distance computed in bfloat16, or by twenty steps of bisection.
    """
    clear = seen.steady and seen.case.excess > TIMES_NOISE * seen.step
    return None if clear else Diagnosis.UNCLEAR


def clear_of_all_noise(seen: ExcessMeasurements) -> Diagnosis:
    """A violation that no test above explains counts, however small it is.

    Example: abs(x - y) ** (1 + 1e-9) fails by about 1e-9, a million times its noise.
    """
    return Diagnosis.BROKEN


TESTS = (
    infinite_excess,
    solver_error,
    underflow_or_overflow,
    wrong_branch,
    within_rounding_noise,
    large_at_exact_points,
    tie_at_fixed_points,
    within_perturbation_noise,
    sixteen_bit_values,
    gone_after_rescaling,
    large_and_steady,
    deliberate_rounding,
    within_quantisation,
    clear_of_all_noise,
)
