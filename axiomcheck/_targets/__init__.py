"""Finding the distances that users name, and running each in a process of its own."""

from axiomcheck._targets.resolving import resolve

__all__ = ["resolve"]
