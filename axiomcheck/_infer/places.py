"""Telling places on the globe from points of the plane, by what the function does at a pole."""

import math
from dataclasses import replace

import numpy as np

from axiomcheck import domains
from axiomcheck._core.domain import Domain
from axiomcheck._infer.binding import Binding
from axiomcheck._infer.spread import NEGLIGIBLE
from axiomcheck._infer.trying import Function, Tester


def find_places(
    function: Function, binding: Binding, tester: Tester
) -> tuple[Binding, Domain] | None:
    """The order and unit in which a function of two coordinates takes places, if it does."""
    for radians in (False, True):
        converted = replace(binding, layout=replace(binding.layout, radians=radians))
        for domain, step in (domains.latlon(), 1), (domains.lonlat(), -1):
            if _has_poles(converted.bind(function), step, tester):
                return converted, domain
    return None


def _has_poles(function: Function, step: int, tester: Tester) -> bool:
    """Whether a step east has a length at the equator, and only that step has none at a pole.

    Code that clips or saturates gives 0 for all large coordinates, and so for a step north too.
    """

    def length(*places: tuple[float, float]) -> float:
        x, y = (np.array(place[::step], float) for place in places)
        return abs(tester.value(function, x, y))

    least = NEGLIGIBLE * length((0, 10), (0, 47))
    # An arccosine without a clip may fail at the pole itself, so the test stays just short of it.
    return 0 < least < math.inf and all(
        length((pole, 10), (pole, 47)) < least < length((pole, 10), (0.9 * pole, 10))
        for pole in (90 - 1e-4, 1e-4 - 90)
    )
