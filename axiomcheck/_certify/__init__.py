"""Judging a proposed counterexample: in exact arithmetic, or against measured noise."""
