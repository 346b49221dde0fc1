"""What a rule yields."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING

from axiomcheck._core.findings import Step
from axiomcheck._symbolic.expr import NUMBERS, ONE, Expr, lift
from axiomcheck._symbolic.printing import show

if TYPE_CHECKING:
    from axiomcheck._prove.prover import Prover

TWO = lift(2)


@dataclass(frozen=True)
class Derivation:
    """The expression e is at least 0, and e^(1/degree) satisfies the triangle inequality.

    Whatever has one degree has every larger one, since roots keep the inequality.
    """

    degree: Expr = ONE
    proper: bool = True  # also symmetric and 0 at x = y, so that the root is a pseudometric
    maps: tuple[Expr, ...] = ()  # in x; where e is 0, each has the same value at x and at y
    detail: str = ""  # how the rule's side conditions were checked
    steps: tuple[Step, ...] = ()  # all that leads here
    summary: str = ""


Rule = Callable[[Expr, "Prover"], Derivation | None]


def rule(summary: str, cited: bool = False) -> Callable[[Rule], Rule]:
    """Make a function a rule: its docstring is its theorem, printed as the derivation's next step."""

    def decorate(function: Rule) -> Rule:
        theorem = " ".join((inspect.getdoc(function) or "").split())

        @wraps(function)
        def apply(e: Expr, prover: "Prover") -> Derivation | None:
            found = function(e, prover)
            if found is None:
                return None
            degree = prover.simplest(found.degree)
            claim = "is a pseudometric" if found.proper else "satisfies the triangle inequality"
            words = " ".join(filter(None, [theorem, found.detail, f"So this {claim}:"]))
            step = Step(words, show(_root(e, prover.simplest(1 / degree))), cited)
            steps = tuple(dict.fromkeys([*found.steps, step]))
            return replace(found, degree=degree, detail="", steps=steps, summary=found.summary or summary)

        return apply

    return decorate


def _root(e: Expr, exponent: Expr) -> Expr:
    if exponent is ONE or (not e.points and e.op in NUMBERS):
        return e
    return e**exponent
