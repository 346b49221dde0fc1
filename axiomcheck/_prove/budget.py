"""Proving is bounded by counted work, so that no verdict depends on the machine's load."""

from dataclasses import dataclass

ALGEBRA = 400_000  # products of two terms: about a second
SOLVER_CALL = 300_000  # z3's own resource units, for one question
SOLVER = 3_000_000  # and for all of them
GOALS = 3000  # subexpressions for which a rule is sought


class Exhausted(Exception):
    """The budget is spent. The message names which."""


@dataclass
class Budget:
    algebra: int = ALGEBRA
    solver: int = SOLVER
    goals: int = GOALS

    def spend(self, kind: str, amount: int = 1) -> None:
        setattr(self, kind, getattr(self, kind) - amount)
        if getattr(self, kind) < 0:
            raise Exhausted(f"the prover ran out of its budget ({kind})")
