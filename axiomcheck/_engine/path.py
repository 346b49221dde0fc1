"""Trace, prove, search, and put the findings together."""

import time
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from axiomcheck._certify.match import Match, aimed_pairs, match
from axiomcheck._core.axioms import AXIOMS, TRIANGLE
from axiomcheck._core.distance import Distance, Effort, Progress
from axiomcheck._core.errors import InternalError
from axiomcheck._core.findings import Finding, Result, Verdict
from axiomcheck._core.params import Params
from axiomcheck._core.points import show
from axiomcheck._core.subject import Subject
from axiomcheck._prove import NO_DIAGONAL, Proved, prove, prove_in_low_dimensions
from axiomcheck._search import sample_pairs, search, settle_domain
from axiomcheck._search.sources import settings
from axiomcheck._symbolic import Formula, Untraceable, trace

MATCHED_PAIRS = 200


class Examination:
    """One distance, with its domain settled and its formula, if it has one, read and matched."""

    def __init__(self, distance: Distance, effort: Effort, progress: Progress | None) -> None:
        self.distance, self.effort, self.params = distance, effort, distance.params
        self.progress = progress or (lambda stage, share: None)
        self.subject = Subject(distance.function, effort, progress)
        self.domain, self.notes = settle_domain(self.subject, distance.domain, self.params)
        self.formula: Formula | None = None
        self.matched, self.untraced = Match(0, False), ""
        self.progress("tracing", 0)
        try:
            formula = trace(distance.function, self.domain._shape(), self.params)
            self.formula, self.matched = formula, self._match(formula)
        except Untraceable as cause:
            self.untraced = str(cause)

    def _match(self, formula: Formula) -> Match:
        # A small budget is the user's sign that calls are dear.
        count = min(MATCHED_PAIRS, max(self.effort.calls // 4, 40))
        pairs = sample_pairs(self.domain, self.effort.seed, count)
        pairs += aimed_pairs(self.domain, formula, pairs)
        values = settings(self.params, np.random.default_rng(0))
        return match(self.subject, self.domain, formula, list(zip(pairs, values, strict=False)))

    def time_left(self) -> float:
        return self.subject.started + self.subject.effort.timeout - time.monotonic()

    def _halfway(self) -> float:
        """A proof's deadline, which leaves time for the search."""
        return time.monotonic() + self.time_left() / 2

    def prove(self, params: Params, axioms: Collection[str] = tuple(AXIOMS)) -> Proved:
        if self.formula is None:
            return Proved(reasons=dict.fromkeys(axioms, self.untraced))
        proved = prove(self.formula, params, axioms, self._halfway())
        if proved.conditional and not self.matched.undefined_alike:
            # The function may give numbers there, and a proof would say nothing about those.
            reason = f"the formula is not shown to be defined everywhere ({proved.conditional})"
            return Proved(reasons=dict.fromkeys(proved.proofs, reason) | proved.reasons)
        return proved

    @cached_property
    def proved(self) -> Proved:
        self.progress("proving", 0)
        return self.prove(self.params)

    def result(self) -> Result:
        distance, formula, proved = self.distance, self.formula, self.proved
        found = search(
            self.subject,
            self.domain,
            self.params,
            formula,
            proved.proofs,
            self.effort,
            self.progress,
        )
        findings = {
            key: finding if found.erratic else self._partly(combined(finding, proved))
            for key, finding in found.findings.items()
        }
        agreed = (
            f"The formula agreed with the function on {self.matched.agreed} varied pairs, "
            "to within the function's rounding noise."
        )
        return Result(
            distance.name,
            self.domain.describe(),
            findings,
            self.params,
            distance.doc,
            distance.setup,
            formula.math if formula else None,
            (*formula.reading, agreed) if formula else (),
            found.calls,
            found.searched,
            found.undefined,
            (*self.notes, *found.notes),
        )

    def _partly(self, finding: Finding) -> Finding:
        if finding.axiom is TRIANGLE and finding.verdict is Verdict.UNREFUTED and self.formula:
            partial = prove_in_low_dimensions(self.formula, self.params, self._halfway())
            return replace(finding, partial=partial)
        return finding


def combined(finding: Finding, proved: Proved) -> Finding:
    """What the search found about an axiom, with what the prover did."""
    key = finding.axiom.key
    proof, reason = proved.proofs.get(key), proved.reasons.get(key, "")
    if finding.verdict is Verdict.REFUTED:
        if proof and not proved.conditional:
            points = ", ".join(map(show, finding.witnesses[0].points))
            raise InternalError(f"A proof of {finding.axiom.title} met a counterexample: {points}.")
        return replace(finding, reason=proved.failed_step if finding.axiom is TRIANGLE else "")
    # A proof for wherever the formula is defined says nothing if that may be nowhere.
    if proof and (finding.tried or not proved.conditional):
        return replace(finding, verdict=Verdict.PROVED, proof=proof, reason="")
    if finding.verdict is Verdict.UNREFUTED or reason == NO_DIAGONAL:
        return replace(finding, verdict=Verdict.UNREFUTED, reason=finding.reason or reason)
    return finding
