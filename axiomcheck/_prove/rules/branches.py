"""Formulas with an `if`."""

from dataclasses import replace

from axiomcheck._prove.derivation import Derivation, rule
from axiomcheck._prove.prover import Prover
from axiomcheck._prove.rules.combinations import together
from axiomcheck._symbolic.expr import ZERO, Expr, negate
from axiomcheck._symbolic.printing import text


@rule()
def guard(e: Expr, prover: Prover) -> Derivation | None:
    """Setting the value to 0 for some pairs of equal points breaks nothing: with two points
    equal, the triangle inequality only needs values that are not negative.
    """
    if e.op != "where":
        return None
    test, then, otherwise = e.args
    for condition, value, body in ((test, then, otherwise), (negate(test), otherwise, then)):
        if value is ZERO and (part := prover.derive(body)) and prover.implies_same(condition, e):
            return replace(part, detail=f"z3 confirms that {text(condition)} forces x = y.")
    return None


@rule()
def parameter_branch(e: Expr, prover: Prover) -> Derivation | None:
    """A condition that depends on neither point chooses the same branch for every pair."""
    if e.op != "where" or e.args[0].points or not (both := together(e.args[1:], prover)):
        return None
    then, otherwise = (prover.derive(side) or Derivation() for side in e.args[1:])
    return replace(both, maps=tuple(m for m in then.maps if m in otherwise.maps))
