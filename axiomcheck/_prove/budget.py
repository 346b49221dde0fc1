"""Proving is bounded by counted work, so that no verdict depends on the machine's load."""

import math
import time
from dataclasses import dataclass

from axiomcheck._symbolic.expr import Expr, walk

ALGEBRA = 250_000  # products of two terms, and visits to a node: a few seconds
SOLVER_CALL = 300_000  # z3's own resource units, for one question
SOLVER = 3_000_000  # and for all of them


class Exhausted(Exception):
    """The budget is spent. The message names which."""


@dataclass
class Budget:
    algebra: int = ALGEBRA
    solver: int = SOLVER
    deadline: float = math.inf  # only a short --timeout comes before the counts do

    def spend(self, kind: str, amount: int) -> None:
        setattr(self, kind, getattr(self, kind) - amount)
        if getattr(self, kind) < 0:
            raise Exhausted(f"the prover ran out of its budget for {kind}")
        if time.monotonic() > self.deadline:
            raise Exhausted("the prover ran out of its share of the timeout")

    def read(self, e: Expr, times: int = 1) -> None:
        """Pay for going through an expression."""
        self.spend("algebra", times * sum(1 for _ in walk(e)))
