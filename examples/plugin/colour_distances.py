"""Distances between colours, each given as [red, green, blue] from 0 to 255."""

import numpy as np

from axiomcheck import domains, register

RGB = domains.real(dim=3, low=0, high=255)


@register(domain=RGB)
def weighted_rgb(x, y):
    """Euclidean distance with more weight on green, to which the eye is most sensitive."""
    return np.sqrt(np.sum(np.array([2, 4, 3]) * (x - y) ** 2))


@register(domain=RGB, breaks=["triangle"])
def redmean(x, y):
    """As weighted_rgb, but the weights of red and blue follow the mean red of the two colours."""
    red = (x[0] + y[0]) / 2
    r, g, b = x - y
    return np.sqrt((2 + red / 256) * r**2 + 4 * g**2 + (2 + (255 - red) / 256) * b**2)
