"""The first stage: infer the points and the call, and read the formula if there is one."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from axiomcheck._calling.calling import Calling
from axiomcheck._calling.measure import BATCH, CALLED, Measure
from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._calling.wraparound import wrapped_pairs
from axiomcheck._certify.judge import Judge
from axiomcheck._certify.match import Match, Samples, aimed_pairs, match
from axiomcheck._core.distance import Budget, Distance
from axiomcheck._core.domain import Domain
from axiomcheck._core.findings import Undefined
from axiomcheck._core.law import Law
from axiomcheck._core.observations import FormulaMismatch
from axiomcheck._core.params import Params, first_setting, settings
from axiomcheck._core.progress import Progress, no_progress
from axiomcheck._core.silence import silence
from axiomcheck._engine.edits import recognise
from axiomcheck._formula.alignment import Alignment
from axiomcheck._formula.formula import Formula
from axiomcheck._infer import Binding, infer
from axiomcheck._trace import Untraceable, trace
from axiomcheck._trace.records import trace_records
from axiomcheck.domains._given import Listed, Rows
from axiomcheck.domains._records import Records
from axiomcheck.domains._samples import sample_pairs

# The most and the fewest pairs on which the formula is compared with the function.
MATCHED_PAIRS, FEWEST_MATCHED_PAIRS = 200, 40


@dataclass(frozen=True)
class Prepared:
    """A distance that is ready to be tested. Every later stage starts from one."""

    distance: Distance
    budget: Budget
    measure: Measure
    calling: Calling
    notes: tuple[str, ...] = ()
    binding: Binding = field(default_factory=Binding)
    undefined: tuple[Undefined, ...] = ()  # pairs of the user's rows whose integers wrap around
    matched: Match = field(default_factory=Match)
    why_no_formula: str = ""
    alignment: Alignment | None = None  # what an edit distance has in place of a formula
    sample: bool = False  # the user asked for a sample of the points, so fixes get one too

    @property
    def under_test(self) -> FunctionUnderTest:
        return self.measure.under_test

    @property
    def domain(self) -> Domain:
        return self.measure.domain

    @property
    def formula(self) -> Formula | None:
        return self.measure.formula

    @property
    def params(self) -> Params:
        return self.distance.params

    @property
    def laws(self) -> dict[str, Law]:
        """The axioms, and then the further laws that were asked about."""
        return {**self.distance.axioms, **self.distance.laws}

    @property
    def judge(self) -> Judge:
        return Judge(self.measure, self.distance.tolerance)

    def time_left(self) -> float:
        return self.under_test.started + self.under_test.budget.timeout - time.monotonic()

    def halfway(self) -> float:
        """A deadline for one stage, which leaves time for the others."""
        return time.monotonic() + self.time_left() / 2

    def without_formula(self, why: str) -> "Prepared":
        measure = replace(self.measure, formula=None)
        return replace(self, measure=measure, why_no_formula=why, alignment=None)


@silence()
def prepare(distance: Distance, budget: Budget, progress: Progress = no_progress) -> Prepared:
    """A formula is kept only if it agrees with the function on a sample of pairs."""
    inferred = infer(distance, budget)
    adapted, params = inferred.adapted, distance.params
    under_test, domain, notes = (
        adapted.under_test,
        adapted.domain,
        (*distance.notes, *adapted.notes),
    )
    fit, is_large = distance.fit, isinstance(domain, Listed) and len(domain) > CALLED
    if fit and is_large and under_test.function is fit.function:
        under_test = under_test.calling(fit.function, fit.table)
    measure = Measure(under_test, domain, unsteady=adapted.unsteady)
    prepared = Prepared(distance, budget, measure, adapted.calling, notes, inferred.binding)
    if isinstance(domain, Rows):
        setting = first_setting(params)
        undefined = wrapped_pairs(under_test, domain, setting)
        prepared = replace(prepared, notes=(*notes, *domain.notes), undefined=undefined)

    progress("tracing", 0)
    try:
        formula = _read(under_test.function, domain, params, budget)
        measure = replace(measure, formula=formula)
        matched = match(measure, _samples(formula, domain, params, budget))
    except (Untraceable, FormulaMismatch) as cause:
        alignment = recognise(prepared.measure, params, budget, prepared.halfway())
        return replace(prepared.without_formula(str(cause)), alignment=alignment)
    return replace(prepared, measure=measure, matched=matched)


def _read(function: Callable[..., Any], domain: Domain, params: Params, budget: Budget) -> Formula:
    example = next((y for _, y in sample_pairs(domain, budget.seed, 1)), None)
    as_given = partial(trace, function, domain._shape(), params, example, domain._admits)
    if not isinstance(domain, Records):
        return as_given()
    try:
        return trace_records(function, domain, params)
    except Untraceable:
        # The function may still hand each whole record to a map, which need not be read.
        with suppress(Untraceable):
            return as_given()
        raise


def _samples(formula: Formula, domain: Domain, params: Params, budget: Budget) -> Samples:
    # A small budget is the user's sign that calls are expensive.
    fitting = BATCH // 4 // (formula.shape.dim or 1)
    count = min(MATCHED_PAIRS, max(min(budget.calls // 4, fitting), FEWEST_MATCHED_PAIRS))
    pairs = sample_pairs(domain, budget.seed, count)
    pairs += aimed_pairs(domain, formula, pairs)
    return list(zip(pairs, settings(params, np.random.default_rng(0)), strict=False))
