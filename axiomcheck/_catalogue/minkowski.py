"""The Minkowski family."""

import numpy as np

from axiomcheck import domains
from axiomcheck._catalogue.registry import Number, register
from axiomcheck._core.domain import Array


@register(domain=domains.real())
def manhattan(x: Array, y: Array) -> Number:
    """The sum of the coordinates' differences: Minkowski distance at p = 1."""
    return np.sum(np.abs(x - y))


@register(domain=domains.real())
def euclidean(x: Array, y: Array) -> Number:
    """The length of the straight line: Minkowski distance at p = 2."""
    return np.sqrt(np.sum((x - y) ** 2))


@register(domain=domains.real())
def chebyshev(x: Array, y: Array) -> Number:
    """The largest difference in any coordinate: the limit of Minkowski distance as p grows."""
    return np.max(np.abs(x - y))


@register(domain=domains.real(), params="p>=1")
def minkowski(x: Array, y: Array, p: float = 2) -> Number:
    """The p-norm of the difference: Manhattan at p = 1, Euclidean at 2, Chebyshev at infinity."""
    if p == np.inf:
        return np.max(np.abs(x - y))
    return np.sum(np.abs(x - y) ** p) ** (1 / p)


@register(domain=domains.real(), breaks=["triangle"])
def minkowski_half(x: Array, y: Array) -> Number:
    """Minkowski's formula at p = 1/2, a "fractional norm"."""
    return np.sum(np.sqrt(np.abs(x - y))) ** 2


@register(domain=domains.real(), breaks=["triangle"])
def squared_euclidean(x: Array, y: Array) -> Number:
    """Euclidean distance without its square root, as k-means uses it."""
    return np.sum((x - y) ** 2)
