"""Distances divided by the sizes of their points."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from axiomcheck._prove.derivation import TWO, Derivation, rule
from axiomcheck._prove.prover import Prover
from axiomcheck._prove.rules.anchored import (
    candidates,
    denominator,
    size,
    squared_distances,
    standard,
)
from axiomcheck._symbolic import expr as ex
from axiomcheck._symbolic.expr import ONE, Expr, at, sqrt, walk
from axiomcheck._symbolic.printing import text


@rule("Steinhaus's transform of a pseudometric", cited=True)
def steinhaus(e: Expr, prover: Prover) -> Derivation | None:
    """For a pseudometric D, and b ≥ a > 0 and c ≥ 0, the ratio D/(a·(D(x,0) + D(y,0)) + b·D + c) is
    a pseudometric (Steinhaus's transform, followed by a concave function).
    """
    for d in candidates(e, prover) if _is_ratio(e) else ():
        part = prover.anywhere.derive(d)
        if part and part.proper and prover.facts.at_most(part.degree, 1):
            match denominator(e, d, [size(d) + at(size(d), "y"), d, ONE], prover):
                case [a, b, c] if b >= a > 0 and c >= 0:
                    detail = f"Here D = {text(d)}, a = {a}, b = {b} and c = {c}."
                    return replace(part, degree=ONE, detail=detail)
    return None


@rule("a relative distance, by Ptolemy's inequality", cited=True)
def ptolemy(e: Expr, prover: Prover) -> Derivation | None:
    """Let E be a Euclidean distance, and w(x) the distance of x from a fixed point, plus any
    constant c ≥ 0. By Ptolemy's inequality, E divided by the product, the sum or the maximum of
    w(x) and w(y) is a pseudometric, and so is E/√(w(x)² + w(y)²) for c = 0 (Klamkin and Meir).
    Adding a multiple of the numerator to the denominator is a concave transform.
    """
    if not _is_ratio(e):
        return None
    for q, part in _euclidean_squares(e, prover):
        ways = [(e, sqrt(q), w, ONE) for w in _weights(e, q, prover)] + [(e, q, size(q), TWO)]
        if prover.facts.is_plain(ex.compare("le", 0, e)):
            ways.append((e**2, q, size(q), ONE))
        for ratio, top, v, degree in ways:
            w = at(v, "y")
            basis = [v * w, v + w, abs(v - w), ONE, top]
            if (found := denominator(ratio, top, basis, prover)) and _is_a_mean(*found):
                below = ex.add(
                    [b if c == 1 else c * b for c, b in zip(found, basis, strict=True) if c]
                )
                which = "this" if ratio is e else "the square of this"
                detail = f"Here E² = {text(q)}, and {which} equals {text(top / below)}."
                return replace(part, degree=degree, detail=detail)
    return None


def _is_ratio(e: Expr) -> bool:
    return len(e.points) == 2 and any(p.op == "div" and p.args[1].points for p in walk(e))


def _euclidean_squares(e: Expr, prover: Prover) -> Iterator[tuple[Expr, Derivation]]:
    yield from squared_distances(e, prover)
    # |x − y| is the squared distance between the indicator functions of two half-lines.
    if part := prover.anywhere.derive(manhattan := standard(e, squared=False)):
        yield manhattan, part


def _weights(e: Expr, q: Expr, prover: Prover) -> Iterator[Expr]:
    """Multiples of the distance from the origin, or from a point that lies off the space."""
    yield sqrt(size(q))
    for part in walk(e):
        if part.points == {"x"} and part.op == "pow" and part.args[1] is ex.HALF:
            match prover.facts.fit(part.args[0], ONE, [size(q), ONE]):
                case [k, c] if k > 0 and c > 0:
                    yield part


def _is_a_mean(
    product: Fraction, total: Fraction, gap: Fraction, constant: Fraction, own: Fraction
) -> bool:
    """Whether these coefficients make a product, a sum or a maximum of two shifted weights."""
    if min(product, total, constant, own) < 0:
        return False
    if product:
        return gap == 0 and total**2 == product * constant
    return total > 0 and gap in (0, total)
