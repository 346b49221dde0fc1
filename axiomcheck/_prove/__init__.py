"""Deriving the axioms from a formula."""

from axiomcheck._prove.conclusions import NO_DIAGONAL, Proved, prove, prove_in_low_dimensions

__all__ = ["NO_DIAGONAL", "Proved", "prove", "prove_in_low_dimensions"]
