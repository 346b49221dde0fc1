"""The one path that every distance takes, and what is built on it."""

from axiomcheck._engine.path import examine

__all__ = ["examine"]
