"""Does the function really give 0 for two different points? Decided by calling it again.

Values alone cannot tell a saturated tanh from a clip, or an absorbed field from an ignored one.
So a zero refutes separation only on evidence that it does not come from rounding: the call was
exact, or the function resolves far smaller differences than the one that it calls 0. Any other
zero is a note. `TESTS`, at the end of this file, are tried in order, and the first outcome decides.
"""

import itertools
import math
from collections.abc import Iterator, Set
from functools import cached_property

import numpy as np

from axiomcheck._certify.case import Case
from axiomcheck._certify.observed import ends, noise
from axiomcheck._certify.observed.ends import RESOLVED, End, is_resolved
from axiomcheck._certify.observed.measurements import Diagnosis, Measurements, underflow_or_overflow
from axiomcheck._certify.observed.noise import TIMES_NOISE
from axiomcheck._core.domain import Domain, Point, Points
from axiomcheck._core.points import dissect
from axiomcheck.domains._given import Listed

# Numbers are safely distinct if they differ by this fraction of their size, about ten float32 ulps.
DISTINCT = 1e-6
# Points are far apart if they differ by this fraction of their size and of the domain's width.
FAR = 0.01
# They must also differ by this fraction of their norm, or a float32 dot product could lose it.
CANCELLED = 3e-3
# A noisy value counts as a zero only if ordinary distances are this many times its noise.
CONTRAST = 1e5
# The fraction of the points' difference that the function is asked to resolve.
FINE_STEP = 2e-3
# Weights that fall tenfold with each position are lost in a float32 sum past this position.
SHALLOW = 7
# A difference that shows as less than this fraction of a distance can be lost in a longer sum.
ABSORBABLE = 1e-4
# An error of either sign is positive at one of so many points, but for once in 65,000 times.
NEIGHBOURS = 16
CUTS = 24  # how many shortened pairs `lost_in_a_long_sum` tries in each round
# Beyond this argument, functions such as erf and tanh may round to exactly 1.
SATURATED = 4


class Zero(Measurements):
    """The measurements that the tests of a zero between two points read."""

    @cached_property
    def gap(self) -> float:
        """The largest difference between the points' numbers; infinite if they differ otherwise."""
        return self.domain._gap(*self.case.points)

    @cached_property
    def far(self) -> bool:
        """Whether the points differ by so much that rounding is unlikely to lose the difference."""
        size = max(noise.magnitude(self.case.points), self.domain._width())
        far = self.gap >= FAR * size or (self.gap >= 1 and self.exact_points)
        length = float(np.linalg.norm(np.nan_to_num(dissect(self.case.points[0])[0])))
        return far and self.gap >= CANCELLED * length

    @cached_property
    def spread(self) -> float:
        """How far the value moves under directed rounding, and ulp perturbations."""
        if self.exact_points and not (self.rounding or self.case.largest):
            return 0.0
        return self.rounding + (self.perturbation_noise(self.domain) or 0.0)

    @property
    def zero_error(self) -> float:
        """How far from 0 the value is, or could be."""
        return max(self.spread, self.case.largest)

    @cached_property
    def ends(self) -> list[End]:
        return list(ends.ends(self, TIMES_NOISE * self.zero_error))

    @cached_property
    def other_directions(self) -> list[Points]:
        return self.directions(4)

    def directions(self, count: int) -> list[Points]:
        """The first point, paired with points as far away as the second in random directions."""
        x, rng = self.case.points[0], np.random.default_rng(0)
        start = ends.numbers(self.domain, x)
        if start is None or math.isinf(self.gap):
            return []
        steps = self.gap * rng.uniform(-1, 1, (count, *start.shape))
        others = (ends.rebuilt(self.domain, start + step, x) for step in steps)
        return [(x, other) for other in others if other is not None]

    @cached_property
    def movable(self) -> bool:
        """Whether the numbers in which the points differ can be varied within the domain."""
        a, b = (ends.numbers(self.domain, point) for point in self.case.points)
        if a is None or b is None or np.array_equal(a, b, equal_nan=True):
            return False
        return ends.rebuilt(self.domain, a, self.case.points[0]) is not None


def exact_zero_on_listed_points(seen: Zero) -> Diagnosis | None:
    """On the user's own points an exact 0 counts whatever its cause, since their program gets it.

    Example: tanh(20) == tanh(30), if 20 and 30 are both in the list.
    """
    return Diagnosis.BROKEN if is_listed_zero(seen.domain, seen.case) else None


def is_listed_zero(domain: Domain, case: Case) -> bool:
    return case.law.forbids_zero and isinstance(domain, Listed) and case.largest == 0


def one_point_in_float32(seen: Zero) -> Diagnosis | None:
    """The points are so close that a cast to float32 could make them equal, as 1 and 1 + 1e-8."""
    return Diagnosis.ROUNDING if seen.gap < DISTINCT * noise.magnitude(seen.case.points) else None


def small_but_not_zero(seen: Zero) -> Diagnosis | None:
    """A value that is more than 16 times its noise is a small distance, not a zero.

    Example: a coordinate with a weight of 1e-9. The 2e-16 that cosine gives for [1, 1] and [2, 2]
    is within its noise, and goes on to the later tests as a zero.
    """
    return Diagnosis.UNCLEAR if seen.case.largest > TIMES_NOISE * seen.spread else None


def drowned_in_noise(seen: Zero) -> Diagnosis | None:
    """A zero with noise is rounding, unless the points are far apart and the noise is small.

    Small means far below the distances that equally long steps in other directions give. Example:
    sqrt(x·x + y·y - 2 x·y) cancels to about 0 for near points, in every direction.
    """
    if not seen.zero_error:
        return None
    values = (seen.at(pair).largest for pair in seen.other_directions)
    ordinary = max((value for value in values if not math.isnan(value)), default=seen.typical)
    return None if seen.far and ordinary >= CONTRAST * seen.zero_error else Diagnosis.ROUNDING


def clipped_noise(seen: Zero) -> Diagnosis | None:
    """The points are near, and around them d(p,p) is sometimes positive, which shows an error.

    A clip at 0 hides that error wherever it is negative, so the zero itself shows no noise.
    Example: sqrt(max(2 - 2 x·y, 0)) on unit vectors that were rounded to float16.
    """
    if seen.far:
        return None
    diagonal = (seen.at((point, point)).largest for _, point in seen.directions(NEIGHBOURS))
    return Diagnosis.ROUNDING if any(value > 0 for value in diagonal) else None


def resolved_between_the_points(seen: Zero) -> Diagnosis | None:
    """The zero counts if 0.2% of the same difference, at both points, gives a clear distance.

    A function that had lost the whole difference would lose a small part of it too. Example:
    abs(x**2 - y**2) is 0 for -1 and 1, but 0.008 for 1 and 0.996.
    """
    a, b = (ends.numbers(seen.domain, point) for point in seen.case.points)
    if a is None or b is None or a.shape != b.shape:
        return None
    for point, start, way in zip(seen.case.points, (a, b), (b - a, a - b), strict=True):
        steps = [ends.rebuilt(seen.domain, start + k * FINE_STEP * way, point) for k in (0.5, 1)]
        if any(step is None for step in steps):
            return None
        half, whole = (seen.at((point, step)) for step in steps)
        # If the half step gives 0 or the same value, the whole step only crossed a rounding unit.
        if not (
            RESOLVED * seen.zero_error < half.largest < whole.largest and is_resolved(seen, whole)
        ):
            return None
    return Diagnosis.BROKEN


def fades_in(seen: Zero) -> Diagnosis | None:
    """Where the zeros end, the first positive value is one rounding unit and grows gradually.

    Example: tanh(20) == tanh(30). Halve both points, and the distance rises from 1e-16. This is
    tested before exactness, because some libraries saturate or round without raising a flag.
    """
    return Diagnosis.ROUNDING if any(end.fading for end in seen.ends) else None


def lost_in_a_long_sum(seen: Zero) -> Diagnosis | None:
    """Two long strings or sets may differ in a part whose weight is lost in a long sum.

    Both points are shortened until their distance is positive. If that distance is tiny, the same
    difference could have been absorbed at full length. Example: float("11111111111111111") equals
    float("11111111111111112"). With half of the digits cut off, the distance is 1, while the cut
    itself moved the number by 1e16.
    """
    pair = seen.case.points
    while math.isinf(seen.gap) and _depth(pair) > SHALLOW:
        shorter = pair
        cuts = itertools.chain(_without_common_members(seen), seen.domain._smaller(pair))
        for cut in itertools.islice(cuts, CUTS):
            if any(point is None for point in cut) or seen.domain.same(*cut):
                continue
            case = seen.at(cut)
            if is_resolved(seen, case, TIMES_NOISE):
                removed = seen.at((pair[0], cut[0])).largest
                if case.largest < ABSORBABLE * max(seen.typical, removed):
                    return Diagnosis.UNCLEAR
            elif _depth(cut) < min(_depth(shorter), 0.8 * _depth(pair)):
                shorter = cut  # the difference may still be too deep, so this pair is cut again
        if shorter is pair:
            break
        pair = shorter
    return None


def different_in_kind(seen: Zero) -> Diagnosis | None:
    """The zero counts if the points differ in a letter, a member or a length, and not by degree.

    No rounding makes such points equal. Example: dynamic time warping of [1] and [1, 1].
    """
    return Diagnosis.BROKEN if math.isinf(seen.gap) else None


def may_saturate_unseen(seen: Zero) -> Diagnosis | None:
    """The points cannot be moved, and differ only beyond ±4, where a curve may have saturated.

    Example: tanh of 20 and 30, drawn from a Hypothesis strategy.
    """
    (a, _), (b, _) = map(dissect, seen.case.points)
    if seen.movable or a.shape != b.shape:
        return None
    beyond = (a == b) | (np.minimum(a, b) > SATURATED) | (np.maximum(a, b) < -SATURATED)
    # Distances that are short in decimal come from counting, and not from a curve.
    return Diagnosis.UNCLEAR if beyond.all() and not noise.is_short(seen.typical) else None


def exact_call(seen: Zero) -> Diagnosis | None:
    """The zero counts if the points are far apart and the processor rounded nothing in the call.

    Example: abs(x[0] - y[0]) for [0, 1] and [0, 2]. Near points are left to the next tests, since
    a cast to float16 is done in software and leaves the processor's inexact flag down. For two
    Python ints such a cast can be ruled out. Example: the months between two days of one month.
    """
    if seen.zero_error or not (seen.far or _is_finer_than_16_bits(seen)):
        return None
    x, y = seen.case.points
    return Diagnosis.BROKEN if seen.under_test.rounds_nothing(x, y, seen.case.params) else None


def absorbed_by_a_large_number(seen: Zero) -> Diagnosis | None:
    """The difference is so small beside a typical distance that one addition could absorb it.

    Example: shard * 2.0**64 + row is the same for all rows of a shard.
    """
    return Diagnosis.UNCLEAR if seen.far and seen.gap < DISTINCT * seen.typical else None


def ends_sharply(seen: Zero) -> Diagnosis | None:
    """The zero counts if, past every end of the zeros, the function is at once far above its noise.

    Examples: the kink of a clip, the edge of a tolerance, a step of round(x, 2), or the jump of a
    sign. The steps of float32(1.7e9 + x) are as high, but they move with the rounding mode.
    """
    if not seen.ends:
        return None
    sharp = all(end.continuous or end.decimal or (end.jump and seen.far) for end in seen.ends)
    return Diagnosis.BROKEN if sharp else Diagnosis.UNCLEAR


def precise_in_other_directions(seen: Zero) -> Diagnosis | None:
    """Zeros without an end count if as long a step in another direction gives a precise distance.

    Example: cosine is 0 along a whole ray, and has 15 good digits across it. Where no such step
    can be taken or none gives a distance, the evidence is noise that was measured to be small, or
    a typical distance with more digits than a float32 holds.
    """
    others = [case for case in map(seen.at, seen.other_directions) if case.largest > 0]
    if others:
        precise = any(is_resolved(seen, case, CONTRAST) for case in others)
    else:
        precise = seen.zero_error > 0 or not noise.fits(seen.typical, 24)
    return Diagnosis.BROKEN if precise and seen.far else None


def zero_as_computed(seen: Zero) -> Diagnosis:
    """Nothing shows that this zero is real. Example: tanh, on numbers from 20 to 30."""
    return Diagnosis.UNCLEAR


def _is_finer_than_16_bits(seen: Zero) -> bool:
    """Whether the function tells apart some whole numbers nearby that are equal in float16."""
    x, y = seen.case.points
    if type(x) is not int or type(y) is not int:
        return False
    step = 2 ** max(x.bit_length() - 11, 0)
    starts = (x - x % step + k * step for k in range(-NEIGHBOURS // 2, NEIGHBOURS // 2))
    pairs = ((start + step // 8, start + 3 * step // 8) for start in starts)
    return any(
        seen.at((a, b)).largest > 0 or abs(seen.at((x, a)).largest - seen.at((x, b)).largest) > 0
        for a, b in filter(seen.domain._admits, pairs)
    )


def _without_common_members(seen: Zero) -> Iterator[Points]:
    """Two sets with only the members in which they differ, or with one common member too."""
    x, y = seen.case.points
    if isinstance(x, frozenset) and isinstance(y, frozenset) and seen.domain._shape():
        for kept in frozenset[int](), frozenset(sorted(x & y)[-1:]):
            if all(map(seen.domain.contains, pair := (x - y | kept, y - x | kept))):
                yield pair


def _depth(points: Points) -> int:
    return max(map(_last_position, points))


def _last_position(point: Point) -> int:
    """The length of a sequence, or the largest member of a set of indices."""
    if isinstance(point, Set):
        return max((part for part in point if isinstance(part, int)), default=0)
    return len(point) if isinstance(point, str | list | tuple | np.ndarray) else 0


TESTS = (
    exact_zero_on_listed_points,
    underflow_or_overflow,
    one_point_in_float32,
    small_but_not_zero,
    drowned_in_noise,
    clipped_noise,
    resolved_between_the_points,
    fades_in,
    lost_in_a_long_sum,
    different_in_kind,
    may_saturate_unseen,
    exact_call,
    absorbed_by_a_large_number,
    ends_sharply,
    precise_in_other_directions,
    zero_as_computed,
)
