"""Judging a candidate counterexample on the formula, where rounding plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from axiomcheck._certify.balls import Value, arithmetic, fold
from axiomcheck._certify.lift import coordinates, lifted
from axiomcheck._core.axioms import AtMost, Axiom, Unequal
from axiomcheck._core.domain import Point
from axiomcheck._core.findings import Evidence, Math
from axiomcheck._core.params import Params
from axiomcheck._core.shape import Shape
from axiomcheck._symbolic import Formula
from axiomcheck._symbolic.constants import fraction

PRECISIONS = (64, 256, 1024)  # bits


@dataclass(frozen=True)
class Settled:
    """Whether some points break an axiom over the reals."""

    formula: Formula
    axiom: Axiom
    rows: list[list[Fraction]]
    params: dict[str, Fraction]

    @property
    def broken(self) -> bool | None:
        """None is undecided, or undefined there."""
        return self._ruling[0]

    @property
    def values(self) -> tuple[float, ...]:
        """The true distances of the axiom's pairs; NaN where they are unknown."""
        return tuple(np.nan if v is None else float(arb(v)) for v in self._ruling[1])

    @property
    def evidence(self) -> Evidence:
        rational = all(isinstance(v, fmpq) for v in self._ruling[1])
        tie = self.axiom.claim_type is Unequal
        return Evidence.EXACT if rational or tie or self.exact else Evidence.INTERVAL

    @cached_property
    def exact(self) -> tuple[Math, ...]:
        """The distances in closed form, if all are short."""
        from axiomcheck._certify.closed_form import written

        forms = [None if v is None else written(v) for v in self._closed_forms]
        return tuple(filter(None, forms)) if all(forms) else ()

    @cached_property
    def _closed_forms(self) -> list[Any]:
        from axiomcheck._certify.closed_form import closed_form  # SymPy is dear

        pairs = [(self.rows[i], self.rows[j]) for i, j in self.axiom.pairs]
        return [closed_form(self.formula, x, y, self.params) for x, y in pairs]

    @cached_property
    def _ruling(self) -> tuple[bool | None, list[Value]]:
        separating = self.axiom.claim_type is Unequal
        doubt = 0 if separating else self.formula.doubt
        for bits in PRECISIONS:
            with ctx.workprec(bits):
                points, values = self._evaluate(doubt)
                if any(v is None for v in values):
                    continue
                if separating and not _apart(*points):
                    return False, values
                if (broken := _breaks(self.axiom, values)) is not None:
                    return broken, values
        if separating:  # a ball about 0 never shows that the value is 0
            (exact,) = self._closed_forms
            return (True if exact == 0 and values[0] is not None else None), values
        # Closer than this, the two sides are a tie for any purpose.
        return (None if any(v is None for v in values) else False), values

    def _evaluate(self, doubt: float) -> tuple[list[Any], list[Value]]:
        apply = arithmetic({k: fmpq(*v.as_integer_ratio()) for k, v in self.params.items()}, doubt)
        points = [lifted(self.formula.shape, row, apply) for row in self.rows]
        pairs = [(points[i], points[j]) for i, j in self.axiom.pairs]
        return points, [
            fold(self.formula.nodes, {"x": x, "y": y}, apply) if x and y else None for x, y in pairs
        ]


def settle(
    formula: Formula, shape: Shape | None, axiom: Axiom, points: Sequence[Point], params: Params
) -> Settled:
    names = {e.value for e in formula.nodes if e.op == "parameter"}
    rows = coordinates(formula.shape, points)
    return Settled(formula, axiom, rows, {name: fraction(params[name]) for name in names})


def _apart(x: list[Value], y: list[Value]) -> bool:
    return any(a != b for a, b in zip(x, y, strict=True))


def _breaks(axiom: Axiom, values: list[Value]) -> bool | None:
    """Arb answers True only when it is certain, so both answers are asked for."""
    claim = axiom.about(values)
    excess = claim.left - claim.right
    if isinstance(claim, AtMost):
        yes, no = excess > 0, excess <= 0
    elif isinstance(claim, Unequal):
        yes, no = excess == 0, excess != 0
    else:
        yes, no = excess != 0, excess == 0
    return True if yes else False if no else None
