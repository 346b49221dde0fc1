"""Minkowski's inequality for every number of terms, derived from the convexity of t^p."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from axiomcheck._core.findings import Math, Step
from axiomcheck._prove.facts import Facts
from axiomcheck._symbolic.expr import Expr
from axiomcheck._symbolic.printing import text

_RISING = Math("h′(t) = p·t^(p−1) ≥ 0", r"h'(t) = p\,t^{p-1} \ge 0")
_CONVEX = Math("h″(t) = p(p − 1)·t^(p−2) ≥ 0", r"h''(t) = p(p-1)\,t^{p-2} \ge 0")
_MEAN = Math(
    "(vᵢ + wᵢ)/(a + b) = λ·vᵢ/a + (1 − λ)·wᵢ/b",
    r"\frac{v_i + w_i}{a + b} = \lambda\,\frac{v_i}{a} + (1 - \lambda)\,\frac{w_i}{b}",
)
_SUMMED = Math(
    "Σᵢ h(vᵢ + wᵢ)/h(a + b) ≤ λ·Σᵢ h(vᵢ)/h(a) + (1 − λ)·Σᵢ h(wᵢ)/h(b) = 1",
    r"\frac{\sum_i h(v_i + w_i)}{h(a + b)} \le \lambda\,\frac{\sum_i h(v_i)}{h(a)}"
    r" + (1 - \lambda)\,\frac{\sum_i h(w_i)}{h(b)} = 1",
)
_RESULT = Math(
    "(Σᵢ δᵢ(x,z)^p)^(1/p) ≤ (Σᵢ (vᵢ + wᵢ)^p)^(1/p) ≤ a + b",
    r"\Big(\sum_i \delta_i(x,z)^p\Big)^{1/p} \le \Big(\sum_i (v_i + w_i)^p\Big)^{1/p} \le a + b",
)


@dataclass(frozen=True)
class Lemma:
    steps: tuple[Step, ...] = ()
    failure: str = ""  # the first step that SymPy could not confirm


def minkowski(p: Expr, facts: Facts) -> Lemma:
    """That (Σ δᵢ^p)^(1/p) satisfies the triangle inequality if each δᵢ does, for this p > 0."""
    at_least_one = facts.at_most(1, p)
    value = p.value if p.op == "const" and not at_least_one else None
    if failed := _failed_check(value, at_least_one):
        which = "is false for" if value else "is not shown for all of"
        return Lemma(failure=f"Minkowski's inequality needs {failed}, which {which} p = {text(p)}")
    name = "" if text(p) == "p" else f" with p = {text(p)}"
    return Lemma(
        (
            Step(f"Let h(t) = t^p{name}. Then h(0) = 0, and h rises for t > 0 (SymPy):", _RISING),
            Step("Since p ≥ 1, h is also convex (SymPy):", _CONVEX),
            Step(
                "Term i is h(δᵢ), where δᵢ satisfies the triangle inequality. Put vᵢ = δᵢ(x,y) and "
                "wᵢ = δᵢ(y,z), and let a and b be given by h(a) = Σᵢ h(vᵢ) and h(b) = Σᵢ h(wᵢ). If "
                "either is 0 there is nothing to show. Otherwise λ = a/(a + b) lies in [0, 1], "
                "and (SymPy):",
                _MEAN,
            ),
            Step(
                "Apply h, which is convex and has h(t/a) = h(t)/h(a) (SymPy), and sum over i:",
                _SUMMED,
            ),
            Step("As δᵢ(x,z) ≤ vᵢ + wᵢ and h rises:", _RESULT),
        )
    )


@cache
def _failed_check(value: Fraction | None, at_least_one: bool) -> str:
    """SymPy cannot sign p(p − 1) from p ≥ 1, so such a p is written 1 + u."""
    import sympy

    t, a, b, any_p = sympy.symbols("t a b p", positive=True)
    u, v, w = sympy.symbols("u v w", nonnegative=True)
    p = 1 + u if at_least_one else any_p if value is None else sympy.Rational(value)
    h, share = sympy.Lambda(t, t**p), a / (a + b)
    mean = share * v / a + (1 - share) * w / b
    checks = {
        "h(0) = 0": h(0).is_zero,
        _RISING.text: h(t).diff(t).is_nonnegative,
        _CONVEX.text: h(t).diff(t, 2).is_nonnegative,
        "0 ≤ λ ≤ 1": share.is_nonnegative and sympy.together(1 - share).is_nonnegative,
        _MEAN.text: sympy.cancel((v + w) / (a + b) - mean).is_zero,
        "h(t/a) = h(t)/h(a)": sympy.expand(h(t / a) - h(t) / h(a)).is_zero,
    }
    return next((claim for claim, holds in checks.items() if not holds), "")
