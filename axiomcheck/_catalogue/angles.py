"""Distances that see only the angle between two vectors."""

import numpy as np
from numpy.linalg import norm

from axiomcheck import domains
from axiomcheck._catalogue.registry import Number, register
from axiomcheck._core.domain import Array


@register(domain=domains.nonzero(), breaks=["separation", "triangle"])
def cosine(x: Array, y: Array) -> Number:
    """One minus the cosine of the angle between two vectors."""
    return 1 - x @ y / (norm(x) * norm(y))


@register(domain=domains.nonzero(low=0), breaks=["separation", "triangle"])
def cosine_documents(x: Array, y: Array) -> Number:
    """Cosine distance between term counts, which are never negative."""
    return 1 - x @ y / (norm(x) * norm(y))


@register(domain=domains.nonzero(), breaks=["separation"])
def angular(x: Array, y: Array) -> Number:
    """The angle between two vectors, in radians."""
    return np.arccos(np.clip(x @ y / (norm(x) * norm(y)), -1, 1))


@register(domain=domains.nonzero(), breaks=["separation"])
def chord(x: Array, y: Array) -> Number:
    """The straight line between two vectors once they are scaled to length 1."""
    return norm(x / norm(x) - y / norm(y))


@register(domain=domains.real(), breaks=["separation", "triangle"], allow_undefined=True)
def correlation(x: Array, y: Array) -> Number:
    """One minus Pearson's correlation. It is undefined for a constant vector."""
    u, v = x - np.mean(x), y - np.mean(y)
    return 1 - u @ v / (norm(u) * norm(v))
