"""What all proofs about one formula have in common: their first steps and their scope."""

from axiomcheck._core.params import Params, describe_params
from axiomcheck._core.points import counted
from axiomcheck._formula import expr as ex
from axiomcheck._formula.expr import Expr
from axiomcheck._formula.formula import Formula
from axiomcheck._formula.printing import MOST_LISTED, listed
from axiomcheck._prove.tidy import Tidier
from axiomcheck._prove.writing import Line, chain


def opening_steps(formula: Formula, simplified: Expr, tidier: Tidier) -> tuple[Line, ...]:
    """The steps that lead from the traced formula to the simplified one that the rules see."""
    through, steps = formula.through, []
    if through and through.fields:
        words = (
            f"Take the fields {', '.join(through.fields)} as coordinates, in that order, with"
            " each category as its position in its list. Different records have different"
            " coordinates, so write x and y for those:"
        )
        steps.append(Line(words, formula.expr))
    elif through:
        one_to_one = ", which is one-to-one" if through.injective else ""
        words = (
            f"Let F be the map that {through} makes of a point{one_to_one}."
            " What holds for all vectors holds for F(x) and F(y), so write x and y for those:"
        )
        steps.append(Line(words, formula.expr))
    if simplified is formula.expr:
        return tuple(steps)
    if always_true := [*tidier.always_true]:
        rest = len(always_true) - MOST_LISTED
        more = f", with {counted(rest, 'more condition')} of the code" if rest > 0 else ""
        words = f"Algebra and z3 show that this holds on the whole domain{more}:"
        steps.append(Line(words, ex.every(*always_true[:MOST_LISTED])))
    opening = "So the" if always_true else "The"
    if tidier.unmet:
        opening = "Wherever it is defined, the"
    return chain(steps, Line(f"{opening} formula can be simplified:", subject=simplified))


def scope_of(formula: Formula, ranges: Params, tidier: Tidier) -> str:
    """The points and the values of parameters for which the proof holds."""
    shape = formula.shape
    size = f"dimension {shape.dim}" if shape.dim else "every dimension"
    parts = [
        size if shape.kind == "vector" else "the whole domain",
        describe_params(ranges),
    ]
    if (through := formula.through) and through.fields:
        parts[0] = "the whole domain"
    elif through:
        any_map = "any one-to-one map" if through.injective else "any map"
        parts[0] = f"the whole domain, with {through} left uninterpreted as {any_map} F"
        if through.sampled:
            parts[0] += (
                " that depends on its point alone, wherever F gives plain, finite numbers of"
                " one type and shape"
            )
    if tidier.unmet:
        parts.append(f"wherever the formula is defined ({listed(tidier.unmet)})")
    return ", ".join(filter(None, parts))
