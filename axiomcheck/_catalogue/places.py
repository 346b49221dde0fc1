"""Distances in curved spaces."""

import numpy as np

from axiomcheck import domains
from axiomcheck._catalogue.registry import Number, register
from axiomcheck._core.domain import Array

EARTH_RADIUS = 6371.0  # kilometres


@register(domain=domains.ball())
def poincare(x: Array, y: Array) -> Number:
    """Distance in hyperbolic space, in Poincaré's model of it as the open unit ball."""
    return np.arccosh(1 + 2 * np.sum((x - y) ** 2) / ((1 - x @ x) * (1 - y @ y)))


@register(domain=domains.latlon())
def haversine(x: Array, y: Array) -> Number:
    """The great-circle distance between two places on Earth, in kilometres."""
    a, b = np.radians(x), np.radians(y)
    north, east = np.sin((a[0] - b[0]) / 2), np.sin((a[1] - b[1]) / 2)
    h = north**2 + np.cos(a[0]) * np.cos(b[0]) * east**2
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.clip(h, 0, 1)))
