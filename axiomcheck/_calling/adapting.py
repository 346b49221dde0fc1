"""Finding out how a function wants to be called, by trying each way on a few ordinary points."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from axiomcheck._calling.calling import Calling, callings, read_call
from axiomcheck._calling.first_calls import Final, Trial
from axiomcheck._calling.measure import CALLED
from axiomcheck._calling.quoting import EVAL
from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._core.distance import Budget, Distance
from axiomcheck._core.domain import Domain, Point
from axiomcheck._core.errors import InputError
from axiomcheck._core.params import Params, first_setting
from axiomcheck._core.points import is_linked
from axiomcheck.domains._given import Listed
from axiomcheck.domains._samples import sample_pairs

# Batches of unequal size distinguish a table from its transpose, and from one value for each row.
LEFT, RIGHT = 3, 5
# A batch's values may differ from those of single pairs by this fraction of the largest distance.
AGREEMENT = 2e-3


@dataclass(frozen=True)
class Adapted:
    under_test: FunctionUnderTest
    domain: Domain
    calling: Calling
    notes: tuple[str, ...]
    unsteady: str = ""  # how a pair's value was seen to depend on the rest of its batch


def adapt(distance: Distance, budget: Budget) -> Adapted:
    """The first way of calling the function that gives numbers."""
    given, domain = distance.function, distance.domain
    setting = first_setting(distance.params)
    name, asked = getattr(given, "__name__", type(given).__name__), read_call(distance.call)
    plain = FunctionUnderTest(given, budget)
    points = _sample(domain) if domain else []
    # A copy of a node is not in its tree, so such points are copied only if they must be.
    if is_linked(points) and not _changes_its_arguments(plain, points, setting):
        plain = FunctionUnderTest(given, budget, by_reference=True, started=plain.started)
    floats = all(getattr(point, "dtype", None) == np.float64 for point in points)
    ways = callings(asked, floats, getattr(domain, "columns", ()))
    arrays = all(isinstance(point, np.ndarray) for point in points)
    refusals = []
    for calling in ways if arrays or asked else [Calling()]:
        under_test = plain.calling(calling.adapt(given))
        try:
            trial = Trial(under_test, setting, name, not calling.is_plain)
            chosen, notes = trial.check(domain) if domain else trial.infer()
        except Final:
            raise
        except InputError as refusal:
            refusals.append(refusal)
            continue
        adapted = Adapted(under_test, chosen, calling, notes)
        # A function that accepts single pairs is tried on batches only if they would save much
        # time.
        large = arrays and isinstance(chosen, Listed) and len(chosen) > CALLED
        if calling.form != "pairs" or (
            not asked & {"pairs"} and (large or "tensors" in calling.kind)
        ):
            adapted = _with_batches(adapted, given, setting)
            if calling.form != "pairs" and not (adapted.under_test.tables or adapted.unsteady):
                continue
        if calling.is_plain:
            return adapted
        note = f"The function is given {calling.describe()} (--call {calling.option})."
        return replace(adapted, notes=(*adapted.notes, note))
    if not refusals:
        raise InputError(f"{name} gives no distances when it is called as {distance.call!r}.")
    training = any("when training" in str(refusal) for refusal in refusals)
    raise InputError(f"{refusals[0]}\n  {EVAL}") if training else refusals[0]


def _sample(domain: Domain) -> list[Point]:
    return list(itertools.chain(*sample_pairs(domain, 0, 8)))


def _changes_its_arguments(
    under_test: FunctionUnderTest, points: list[Point], params: Params
) -> bool:
    for x, y in itertools.pairwise(points[:4]):
        under_test(x, y, params)
    return under_test.changed is not None


def _with_batches(adapted: Adapted, given: Callable[..., Any], params: Params) -> Adapted:
    """Batches are used only if they give the values that single pairs do."""
    under_test, domain, calling = adapted.under_test, adapted.domain, adapted.calling
    # The first pools of a built-in domain are special cases, so more of them are looked at.
    looks = 4 if isinstance(domain, Listed) else 40
    pools = (pool for _, pool in itertools.islice(domain._pools(np.random.default_rng(0)), looks))
    ordinary = (p for p in pools if len(p) >= RIGHT and len({np.shape(q) for q in p}) == 1)
    batched = under_test
    for pool in sorted(ordinary, key=_oddness)[:3]:
        xs, ys = pool[-LEFT:], pool[:RIGHT]
        singly = np.array([[under_test(x, y, params) for y in ys] for x in xs])
        for form in ("table", "rows") if calling.form == "pairs" else (calling.form,):
            batched = under_test.calling(under_test.function, calling.tables(given, form))
            gaps = np.abs(batched.table(xs, ys, params) - singly)
            if np.isfinite(gaps).any():
                break
        else:
            return adapted
        if np.nanmax(gaps) > AGREEMENT * np.nanmax(np.abs(singly)):
            unsteady = (
                f"A pair's value depends on the rest of its batch: it differs by"
                f" {np.nanmax(gaps):.3g} from the value that the pair gets alone."
            )
            return adapted if calling.form == "pairs" else replace(adapted, unsteady=unsteady)
    if batched.tables and calling.form == "pairs":
        note = "The function also takes batches, with the same values, and gets them."
        return replace(adapted, under_test=batched, notes=(*adapted.notes, note))
    return replace(adapted, under_test=batched)


def _oddness(pool: list[Point]) -> float:
    """How untypical a pool is: least if most coordinates vary by about 1 and none is huge."""
    rows = np.nan_to_num(np.array([np.ravel(point)[:1024] for point in pool], float))
    spread = float(np.median(rows.std(axis=0)))
    return abs(np.log10(spread)) + np.abs(rows).max() / spread / 10 if spread else np.inf
