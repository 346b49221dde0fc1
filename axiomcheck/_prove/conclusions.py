"""From a formula to a proof of each axiom, or the reason that there is none."""

import math
from collections.abc import Callable, Collection
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property

from axiomcheck._core.axioms import AXIOMS, TRIANGLE
from axiomcheck._core.findings import Proof
from axiomcheck._core.params import Params, Range
from axiomcheck._core.proved import NO_DIAGONAL, Proved
from axiomcheck._core.shape import Shape
from axiomcheck._formula import expr as ex
from axiomcheck._formula.expr import ONE, Expr, at, compare
from axiomcheck._formula.formula import Formula
from axiomcheck._formula.printing import listed, text
from axiomcheck._prove.budget import Exhausted, ProofBudget
from axiomcheck._prove.conditions import POSITIVE_S, POSITIVE_T, Facts
from axiomcheck._prove.definiteness import Claims, claims_for
from axiomcheck._prove.definiteness.driver import Shown
from axiomcheck._prove.definiteness.negative import is_line
from axiomcheck._prove.derivation import Derivation
from axiomcheck._prove.framing import opening_steps, scope_of
from axiomcheck._prove.minkowski import obstacle
from axiomcheck._prove.normal import NoForm
from axiomcheck._prove.prover import Prover
from axiomcheck._prove.rules import LAST_RESORTS, RULES
from axiomcheck._prove.rules.solved import MOST_COORDINATES
from axiomcheck._prove.separation import is_injective
from axiomcheck._prove.termwise import nonnegative_term
from axiomcheck._prove.tidy import Tidier
from axiomcheck._prove.writing import Line, chain, sign_argument, write

# The rules are recursive, so a formula that is nested more deeply than this is refused.
DEEPEST = 120
# The number of nodes, counting a shared part each time it occurs, above which the deadline is
# checked on every Python call. Recursing over so many can take long without spending any budget.
HEAVY = 20_000

_TERMS = {
    "positive semidefinite": (
        "A symmetric g is positive semidefinite if the sum Σ c(x)·c(y)·g(x,y), over any finite"
        " set of points with any weights c, is never negative."
    ),
    "conditionally negative": (
        "A function g is conditionally negative if the sum Σ c(x)·c(y)·g(x,y), over any finite"
        " set of points, is at most 0 whenever Σ c = 0."
    ),
    "Euclidean distance": (
        "A Euclidean distance is ‖φ(x) − φ(y)‖, for a map φ into a Hilbert space."
    ),
}
# These laws need not carry over from d(x,y) to d(F(x), F(y)). The first does if F is injective.
_NOT_PULLED_BACK = ("separation", "translation", "scaling")
Argument = tuple[str, tuple[Line, ...]]  # a summary, and the steps


def prove(
    formula: Formula,
    params: Params,
    axioms: Collection[str] = tuple(AXIOMS),
    deadline: float = math.inf,
) -> Proved:
    """Try to prove each of `axioms`, for every value of those `params` that are ranges."""
    attempt = Attempt(formula, params, deadline, "k" if "psd" in axioms else "d")
    proofs: dict[str, Proof] = {}
    reasons: dict[str, str] = {}
    arguments: dict[str, Callable[[], Argument | str]] = {
        "nonnegativity": attempt.nonnegativity,
        "identity": attempt.identity,
        "symmetry": attempt.symmetry,
        "triangle": attempt.triangle,
        "separation": attempt.separation,
        "translation": attempt.translation,
        "scaling": attempt.scaling,
        "psd": attempt.psd,
        "negative_type": attempt.negative_type,
        "euclidean": attempt.euclidean,
        "ultrametric": attempt.ultrametric,
        "four_point": attempt.four_point,
    }
    for key in [*(key for key in arguments if key in axioms), *set(axioms) - set(arguments)]:
        outcome = attempt.conclude(arguments.get(key, lambda: "there is no rule for this law"))
        if (through := formula.through) and key in _NOT_PULLED_BACK[through.injective :]:
            outcome = f"it depends on {through}, which was left uninterpreted"
            outcome = "records cannot be moved or scaled" if through.fields else outcome
        if isinstance(outcome, Proof):
            proofs[key] = outcome
        else:
            reasons[key] = outcome
    # A proof must also hold when constants that are only cancellation error are replaced by 0.
    if formula.without_cancellation_errors:
        meant = prove(formula.without_cancellation_errors, params, list(proofs), deadline).proofs
        for key in [key for key in proofs if key not in meant]:
            reasons[key] = "it depends on a constant that differs from 0 only by rounding"
            del proofs[key]
    found = vars(attempt).get("derivation")
    degree = found.degree.value if found and found.degree.op == "const" else None
    return Proved(proofs, reasons, listed(attempt.tidier.unmet), attempt.failed_step, degree)


def prove_in_low_dimensions(formula: Formula, params: Params, deadline: float = math.inf) -> str:
    """The dimensions in which the triangle inequality is proved, for a formula of any dimension."""
    reached = 0
    free = formula.shape.kind == "vector" and not (formula.shape.dim or formula.through)
    while free and reached < MOST_COORDINATES:
        fixed = replace(formula, shape=replace(formula.shape, dim=reached + 1))
        proved = prove(fixed, params, [TRIANGLE.key], deadline)
        if proved.conditional or not proved.proofs:
            break
        reached += 1
    return ["", "dimension 1", "dimensions 1 and 2", "dimensions 1 to 3"][reached]


class Attempt:
    """The attempt to prove laws about one formula.

    Each law has a method that returns its argument, or the reason that there is none. The methods
    share one budget, and reuse whatever has been derived already.
    """

    def __init__(
        self, formula: Formula, params: Params, deadline: float = math.inf, symbol: str = "d"
    ) -> None:
        self.formula, self.symbol = formula, symbol
        self.ranges = {k: v for k, v in params.items() if isinstance(v, Range)}
        spans = {ex.parameter(name): span for name, span in self.ranges.items()}
        self.facts = Facts(
            formula.shape, spans, ProofBudget(deadline=deadline), formula.constant_error
        )
        self.prover = Prover(self.facts, RULES)
        self.tidier = Tidier(self.prover)
        self.failed_step = ""

    def conclude(self, argue: Callable[[], Argument | str]) -> Proof | str:
        if self.formula.expr.depth > DEEPEST:
            return f"the formula is nested more than {DEEPEST} deep"
        try:
            with self.facts.budget.watched() if self.formula.expr.weight > HEAVY else nullcontext():
                outcome = argue()
                if not isinstance(outcome, str) and (part := self.hidden_failure):
                    return f"the code may give a number where {text(part)} is undefined"
        except Exhausted as stop:
            return str(stop)
        except RecursionError:
            return "the prover ran out of its budget for depth"
        except NoForm:
            return "the formula divides by something that is always 0"
        if isinstance(outcome, str):
            return outcome
        summary, (*lines, last) = outcome
        opening = opening_steps(self.formula, self.e, self.tidier)
        lines = [*opening, *lines, replace(last, uses=(*opening[-1:], *last.uses))]
        scope = scope_of(self.formula, self.ranges, self.tidier)
        return Proof(summary, scope, write(lines, self.e, self.symbol, self.formula.shape))

    @cached_property
    def e(self) -> Expr:
        return self.tidier(self.formula.expr)

    @cached_property
    def hidden_failure(self) -> Expr | None:
        """A part that may be undefined at points where the code still returns a number.

        A proof would say nothing about those points, so none is given if there is such a part.
        """
        self.tidier(self.formula.expr)
        return self.tidier.hidden_failure(self.formula)

    @cached_property
    def derivation(self) -> Derivation | None:
        """The first derivation found. If that is too weak for the triangle inequality, and another
        rule gives one that is strong enough, that one is used instead.
        """
        first = self.prover.derive(self.e)
        if first and self.facts.at_most(first.degree, 1):
            return first
        rules = (*RULES, *LAST_RESORTS) if first else LAST_RESORTS
        others = filter(None, (self.prover.attempt(rule, self.e) for rule in rules))
        try:
            return next((d for d in others if self.facts.at_most(d.degree, 1)), first)
        except Exhausted:
            return first

    def nonnegativity(self) -> Argument | str:
        claim = compare("le", 0, self.e)
        if -1 not in self.facts.signs(self.e):
            words = (
                "Work outwards from the signs that the domain allows. Each part's sign follows"
                " from those of its own parts, which gives:"
            )
            return "no part is negative", (Line(words, claim),)
        if found := self.derivation:
            steps = chain(sign_argument(found.steps), Line("Hence d is never negative."))
            return found.summary or "no part is negative", steps
        if term := nonnegative_term(self.e, self.facts):
            return "term by term", (_termwise(term, self.formula.shape),)
        return self._directly(claim) or self._no_rule()

    def identity(self) -> Argument | str:
        diagonal = at(self.e, "x", "x")
        needs = (at(needed, "x", "x") for needed in self.tidier.unmet)
        if any(self.facts.holds(ex.negate(needed)) for needed in needs):
            return NO_DIAGONAL
        if self.facts.same(diagonal, 0):
            words = "Put y = x. Multiplying out and collecting terms leaves 0:"
            return "put y = x", (Line(words, compare("eq", diagonal, 0)),)
        return self._from_pseudometric("0 at x = y", compare("eq", diagonal, 0))

    def symmetry(self) -> Argument | str:
        swapped = at(self.e, "y", "x")
        if self.facts.same(self.e, swapped):
            words = "Exchange x and y. Multiplied out and collected, the two sides are the same:"
            return "exchange x and y", (Line(words, ex.node("eq", self.e, swapped)),)
        return self._from_pseudometric("symmetric", compare("eq", self.e, swapped))

    def triangle(self) -> Argument | str:
        if (found := self.derivation) is None:
            return self._no_rule()
        if self.facts.at_most(found.degree, 1):
            last = "Hence d satisfies the triangle inequality."
            if found.degree is not ONE:
                last = f"A power 0 < a ≤ 1 has (s + t)^a ≤ s^a + t^a. {last}"
            return _concluded(found, last)
        failures = (obstacle(p, self.facts) for p in dict.fromkeys(self.prover.raised_degrees))
        self.failed_step = next(filter(None, failures), "")
        root = text(ex.dummy("d") ** self.prover.simplest(1 / found.degree))
        return self.failed_step or f"the rules give the triangle inequality only for {root}"

    def separation(self) -> Argument | str:
        found = self.derivation
        if found and is_injective(found.maps, self.prover):
            maps = listed(found.maps)
            last = (
                "Follow these steps back from d(x,y) = 0. Each part is then 0, so x and y agree "
                f"in {maps}. On this domain that forces x = y."
            )
            return "0 only where all coordinates agree", chain(
                sign_argument(found.steps), Line(last)
            )
        # The rounding error in a constant could be all that keeps a value from being 0, so z3 is
        # asked only about formulas whose constants are exact.
        zero = compare("eq", self.e, 0)
        few = len({c.value[1] for c in ex.coords(self.e)}) <= MOST_COORDINATES
        if (
            few
            and not self.formula.constant_error
            and self.prover.implies_same(zero, self._everything())
        ):
            return "decided by z3", (Line("z3 finds that this forces x = y:", zero),)
        total = self.e.args[0] if self.e.op == "pow" else self.e  # a power is 0 only if its base is
        if not self.formula.constant_error and (term := nonnegative_term(total, self.facts)):
            zero = compare("eq", term, 0)
            if self.facts.holds(compare("eq", ex.coord("x"), ex.coord("y")), (zero,)):
                last = "So d = 0 makes every term 0, and z3 finds that a term is 0 only if xᵢ = yᵢ."
                return "term by term", chain([_termwise(term, self.formula.shape)], Line(last))
        return "d = 0 is not shown to force x = y" if found else self._no_rule()

    def translation(self) -> Argument | str:
        # With t = z − x, all that is assumed of the third point is true of x + t.
        return self._unchanged(
            "Write z for x + t, so that y + t is y + z − x",
            lambda point, k: (
                ex.coord("z", k) + (ex.coord(point, k) - ex.coord("x", k))
                if point == "y"
                else ex.coord("z", k)
            ),
        )

    def scaling(self) -> Argument | str:
        factors = {"x": POSITIVE_S, "y": POSITIVE_T}
        return self._unchanged(
            f"Multiply x by {text(POSITIVE_S)} > 0 and y by {text(POSITIVE_T)} > 0",
            lambda point, k: factors[point] * ex.coord(point, k),
        )

    @cached_property
    def claims(self) -> Claims:
        return claims_for(self.prover)

    def psd(self) -> Argument | str:
        return _argued(self.claims.positive(self.e), "Hence k is positive semidefinite.")

    def negative_type(self) -> Argument | str:
        return _argued(self.claims.negative(self.e), "Hence d is of negative type.")

    def euclidean(self) -> Argument | str:
        if found := self.claims.exponent(self.e, 1):
            last = "Hence d is Euclidean."
            if found.exponent is not ONE:
                last = (
                    "A Euclidean distance raised to a power of at most 1 is still Euclidean, and"
                    f" so is an ultrametric. {last}"
                )
            return _argued(found, last)
        last = "That is d², so d is Euclidean."
        return _argued(self.claims.negative(self.prover.simplest(self.e**2)), last)

    def ultrametric(self) -> Argument | str:
        return _argued(self.claims.exponent(self.e, 0), "Hence d is an ultrametric.")

    def four_point(self) -> Argument | str:
        if is_line(self.e, self.claims):
            words = (
                "This is a distance on a line. For four numbers a ≤ b ≤ c ≤ e, the pairings ac, be"
                " and ae, bc have equal sums of distances, and the sum for ab, ce is no larger. So"
                " no sum exceeds both of the others:"
            )
            return "distances on a line", (Line(words, self.e),)
        last = (
            "An ultrametric is the distance between the leaves of a tree, and distances in a tree"
            " satisfy the four-point condition."
        )
        return _argued(self.claims.exponent(self.e, 0), last)

    def _unchanged(self, how: str, move: Callable[..., Expr]) -> Argument | str:
        moved = ex.substitute(self.e, {c: move(*c.value) for c in ex.coords(self.e)})
        if not self.facts.same(moved, self.e):
            return "the two sides do not multiply out to the same expression"
        words = f"{how}. Multiplied out and collected, the two sides are the same:"
        return "by algebra", (Line(words, ex.node("eq", moved, self.e)),)

    def _everything(self) -> Expr:
        """An expression that depends on every coordinate."""
        shape = self.formula.shape
        if shape.kind == "scalar":
            return ex.coord("x", ex.SCALAR)
        if shape.kind == "vector" and shape.dim and ex.is_local(self.e):
            return ex.add([ex.coord("x", k) for k in range(shape.dim)])
        return ex.node("sum", ex.coord("x"))

    def _from_pseudometric(self, quality: str, claim: Expr) -> Argument | str:
        if (found := self.derivation) and found.proper:
            return _concluded(found, f"Hence {self.symbol} is {quality}.")
        return self._directly(claim) or f"d is not shown to be {quality}"

    def _directly(self, claim: Expr) -> Argument | None:
        step = Line("Algebra and z3 leave no case on the domain that breaks this:", claim)
        return ("decided by z3", (step,)) if self.prover.shows(claim) else None

    def _no_rule(self) -> str:
        """Name the outermost part that the simplest rules would have needed."""
        e = self.e
        while e.op in ("pow", "sum", "greatest", "max") or (
            e.op in ("mul", "div") and _is_scaled(e)
        ):
            failed = [a for a in e.args if len(a.points) == 2 and not self.prover.found.get(a)]
            if not failed:
                break
            e = failed[0]
        return f"no rule applies to {'the formula' if e is self.e else text(e)}"


def _concluded(found: Derivation, last: str) -> Argument:
    plan = Line(
        "Build the formula up from its innermost part. A pseudometric is a function of x"
        " and y that meets every axiom but perhaps separation."
    )
    return found.summary or "from |a − c| ≤ |a − b| + |b − c|", (
        plan,
        *chain(found.steps, Line(last)),
    )


def _argued(found: Shown | None, last: str) -> Argument | str:
    if found is None:
        return "no rule applies to the formula"
    lines = chain(found.steps, Line(last))
    used = [text for term, text in _TERMS.items() if any(term in line.text for line in lines)]
    if used:
        lines = (Line(" ".join(used)), *lines)
    return found.summary or "term by term", lines


def _termwise(term: Expr, shape: Shape) -> Line:
    sums = {"simplex": "As Σᵢ xᵢ = Σᵢ yᵢ = 1,", "sphere": "As Σᵢ xᵢ² = Σᵢ yᵢ² = 1,"}
    words = (
        f"{sums.get(shape.surface or '', 'On this domain')} the formula, under any root, is the sum"
        " over i of these terms, which z3 finds never negative:"
    )
    return Line(words, compare("le", 0, term))


def _is_scaled(e: Expr) -> bool:
    return not all(a.points for a in e.args)
