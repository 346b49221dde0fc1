"""Other ways to write an expression, for when no rule knows it as it stands."""

from axiomcheck._prove.derivation import Derivation, rule
from axiomcheck._prove.prover import Prover
from axiomcheck._prove.rules.solved import MOST_COORDINATES
from axiomcheck._symbolic import expr as ex
from axiomcheck._symbolic.expr import SIZE, Expr, coord, node, walk

DEEPER = 6  # levels by which a rewriting may grow, so that rewriting ends


@rule()
def gathered(e: Expr, prover: Prover) -> Derivation | None:
    """Sums over the same coordinates can be taken as one."""
    x, y = coord("x"), coord("y")
    shares = {"simplex": (x + y) / 2, "sphere": (x**2 + y**2) / 2}  # each adds up to 1
    share = shares.get(prover.shape.surface or "", 1 / SIZE)
    body = _summand(e, share) if e.op == "add" and not e.indexed and not ex.is_local(e) else None
    return prover.derive(node("sum", body)) if body else None


def _summand(e: Expr, share: Expr) -> Expr | None:
    if e.op == "sum":
        return e.args[0]
    if not e.points:
        return ex.ONE if e is SIZE else e * share
    varying = [a for a in e.args if a.points or e.op == "add"]
    linear = len(varying) == 1 and (e.op == "mul" or varying[0] is e.args[0])
    if e.op != "add" and not (e.op in ("mul", "div", "neg") and linear):
        return None
    bodies = [_summand(a, share) if a in varying else a for a in e.args]
    return node(e.op, *filter(None, bodies)) if all(bodies) else None


@rule()
def rewritten(e: Expr, prover: Prover) -> Derivation | None:
    """Multiplying out and collecting terms shows that the next expression equals the last."""
    other = prover.simplest(e)
    return prover.derive(other) if other is not e and other.depth <= e.depth + DEEPER else None


@rule()
def written_out(e: Expr, prover: Prover) -> Derivation | None:
    """In this dimension, the next expression is the last with its coordinates written out."""
    dim = prover.shape.dim if prover.shape.kind == "vector" else None
    if not dim or dim > MOST_COORDINATES or e.indexed or ex.is_local(e):
        return None
    return None if any(p.op == "sort" for p in walk(e)) else prover.derive(ex.unroll(e, dim))
