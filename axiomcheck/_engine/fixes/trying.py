"""Choosing the standard repairs that suit a result, and checking each of them."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from axiomcheck._calling.measure import CALLED
from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._certify.case import ZERO, Case
from axiomcheck._core.axioms import NONNEGATIVITY, PSD, SEPARATION, SYMMETRY, TRIANGLE
from axiomcheck._core.errors import InputError
from axiomcheck._core.expectation import Expectation
from axiomcheck._core.findings import Repair, Result, Verdict
from axiomcheck._core.matrix import Array
from axiomcheck._core.observations import Seed
from axiomcheck._core.params import first_setting
from axiomcheck._core.progress import Progress
from axiomcheck._core.proved import Proved
from axiomcheck._core.silence import silence
from axiomcheck._core.transform import Transform
from axiomcheck._engine.check import check, restarting, result_of
from axiomcheck._engine.fixes.candidates import (
    ANGLE,
    CHORD,
    CHORDS,
    EXPONENTIAL,
    MEAN,
    PRODUCT,
    ROOT,
    UNCHANGED,
    Candidate,
)
from axiomcheck._engine.prepare import Prepared, prepare
from axiomcheck._engine.proving import prove
from axiomcheck._engine.searching import search
from axiomcheck.domains._given import Listed
from axiomcheck.domains._parse import parse_domain
from axiomcheck.domains._samples import sample_pairs

# A candidate is first searched with this few calls, which are enough to reject most of them.
SCREENING_CALLS = 400
# A proved candidate is first searched with this many, which is all if they leave no axiom open. The
# function inside it has just been compared with its formula in a full search.
CONFIRMING_CALLS = 1000
# Quick questions about a function, such as whether it is ever negative, use this many pairs.
SAMPLED_PAIRS = 100
# Of the pairs at a positive distance, a repair must keep more than this fraction apart.
LEAST_KEPT_APART = 0.9
# Trying the repairs takes up to this many times as long as the check did.
TIME_FACTOR = 4


def with_fixes(
    result: Result,
    prepared: Prepared,
    proved: Proved,
    progress: Progress,
    table: Array | None = None,
) -> Result:
    """The result with the repairs that pass, or with a note if there is no time to try them.

    `table` holds the distances between all the points of the domain, if they are known. A repair
    that transforms them is then scanned without calling the function on every pair again.
    """
    if not {TRIANGLE.key, SYMMETRY.key, SEPARATION.key, PSD.key} & set(result.broken):
        return result
    if prepared.time_left() < TIME_FACTOR * (time.monotonic() - prepared.under_test.started):
        return replace(result, notes=(*result.notes, "Repairs were not tried: raise --timeout."))
    repairer = _Repairer(result, prepared, proved, progress, table)
    return replace(result, repairs=tuple(repairer.repairs()))


class _Repairer:
    """Tries each repair that suits the failures, on the path that the distance itself took."""

    def __init__(
        self,
        result: Result,
        prepared: Prepared,
        proved: Proved,
        progress: Progress,
        table: Array | None,
    ) -> None:
        self.result, self.given, self.proved, self.progress = result, prepared, proved, progress
        self.broken, self.table = set(result.broken), table

    def repairs(self) -> Iterator[Repair]:
        """Symmetrise, take a root, then restrict the domain, each on top of what has passed."""
        base = UNCHANGED
        if SYMMETRY.key in self.broken and (repair := self.attempt(MEAN)):
            base = MEAN
            yield repair
        if self.result.kernel:
            yield from self._first_to_pass(self._for_kernel())
            return
        # A root is taken of max(d, 0). That is meant to absorb rounding errors, so it is not tried
        # on a function whose values are really negative.
        if TRIANGLE.key in self.broken and NONNEGATIVITY.key not in self.broken:
            angle = self.attempt(ANGLE) if self._looks_angular() else None
            root = CHORD if angle else self._root()
            if base is MEAN:
                root = _after_mean(root)
            if repair := self.attempt(root):
                base = root
                yield repair
            if angle:
                yield angle
        yield from self._first_to_pass(self._restrictions(base))

    def _first_to_pass(self, candidates: Iterator[Candidate]) -> Iterator[Repair]:
        return itertools.islice(filter(None, map(self.attempt, candidates)), 1)

    def _for_kernel(self) -> Iterator[Candidate]:
        if SYMMETRY.key in self.broken:
            return
        shape = self.given.domain._shape()
        if shape and (chord := CHORDS.get(shape.surface or "")):
            same = zip(self._sampled(UNCHANGED.body), self._sampled(chord.presumes), strict=True)
            if all(math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-6) for a, b in same):
                yield chord
        if not any(value < 0 for value in self._sampled(UNCHANGED.body)):
            yield EXPONENTIAL
        if shape and shape.kind == "vector" and not shape.surface and shape.dim != 1:
            yield PRODUCT

    def _sampled(self, body: str) -> list[float]:
        """The values of a candidate's body on a fixed sample of pairs."""
        given = self.given
        under_test = FunctionUnderTest(self._function(body)[1], given.budget)
        params = first_setting(given.params)
        with silence():
            return [
                under_test(*pair, params) for pair in sample_pairs(given.domain, 0, SAMPLED_PAIRS)
            ]

    def _function(self, body: str) -> tuple[str, Callable[..., float]]:
        """A candidate's line of code, and the function that this line defines."""
        given, name = self.given, self.result.symbol
        extra = ", **params" if given.params else ""
        calls = {a + b: f"{name}({a}, {b}{extra})" for a, b in ("xy", "yx", "xx")}
        code = f"lambda x, y{extra}: {body.format(**calls, p=extra)}"
        # The line holds no code of the user's. Evaluating it ensures that the code that is shown is
        # the code that was checked.
        return code, eval(code, {name: given.under_test.function, "np": np})

    def _looks_angular(self) -> bool:
        """Whether d could be 1 - cos(angle): it seems to compare directions, and is at most 2."""
        given = self.given
        shape, params = given.domain._shape(), self.result[TRIANGLE.key].witnesses[0].params
        directions = SEPARATION.key in self.broken or (shape and shape.surface == "sphere")
        pairs = sample_pairs(given.domain, given.budget.seed, SAMPLED_PAIRS) if directions else []
        # Above 2, the clip would lose the order of neighbours.
        return bool(pairs) and not any(given.under_test(*p, params) > 2 + 1e-6 for p in pairs)

    def _root(self) -> Candidate:
        """The power of d that is proved to satisfy the triangle inequality, or else sqrt(d)."""
        degree = self.proved.degree
        if not degree or degree == 2:
            return ROOT
        power = 1 / degree
        typed = repr(float(power)) if Fraction(repr(float(power))) == power else f"({power})"
        body, transform = f"max({{xy}}, 0) ** {typed}", Transform(power=float(power))
        return replace(ROOT, title=f"d ** {typed}", body=body, transform=transform)

    def _restrictions(self, repaired: Candidate) -> Iterator[Candidate]:
        """Candidates that restrict the domain to normalised vectors, if it contains them."""
        shape = self.given.domain._shape()
        if not shape or shape.kind != "vector" or shape.surface or shape.integer or shape.dim == 1:
            return
        options = [f"dim={shape.dim}"] if shape.dim else []
        low, high = np.max(shape.low), np.min(shape.high)
        if low <= -1 and high >= 1 and not shape.positive:
            name, points = "sphere", "unit vectors"
        elif low <= 0 and high >= 1:
            name, points = "simplex", "vectors scaled to sum to 1"
            if shape.positive:
                options.append("positive=True")
        else:
            return
        spec = f"{name}({', '.join(options)})" if options else name
        for base, key in ((repaired, SEPARATION.key), (UNCHANGED, TRIANGLE.key)):
            if key in self.broken:
                yield Candidate(
                    f"{base.title} on {points}", "", base.body, (*base.repairs, key), spec
                )

    def attempt(self, candidate: Candidate) -> Repair | None:
        """The candidate as a repair if it passes its check, and otherwise None."""
        given = self.given
        code, function = self._function(candidate.body)
        distance = replace(
            given.distance,
            function=function,
            domain=parse_domain(candidate.domain) if candidate.domain else given.domain,
            properties=(),
            call="",
            expectation=Expectation(),
        )
        self.progress("repairing", 0)
        try:
            trial = prepare(distance, replace(given.budget, timeout=given.time_left() / 2))
        except InputError:
            return None
        if self.result.kernel and len(set(self._sampled(candidate.body))) == 1:
            return None  # a constant is a valid kernel, but of no use
        if self.result.kernel and PSD.key in candidate.repairs and self._changes_nothing(trial):
            return None
        if not self.result.kernel and not self._tells_apart(trial):
            return None
        if candidate.transform and self.table is not None:
            table = partial(candidate.transform.table, self.table)
            trial = replace(trial, measure=replace(trial.measure, table=table))
        trial = replace(trial, sample=given.sample)
        return restarting(trial, partial(self._checked, candidate, code))

    def _checked(
        self, candidate: Candidate, code: str, trial: Prepared, seeds: Sequence[Seed]
    ) -> Repair | None:
        """The repair, if it passes. The distance's counterexamples are tried first."""
        laws, calls = trial.laws, trial.budget.calls
        proved = prove(trial, laws)
        is_proved = set(candidate.repairs) <= set(proved.proofs)
        if candidate.domain and not is_proved:
            return None  # on a smaller domain, the counterexample may only be harder to find
        if not candidate.domain:
            witnesses = (self.result[key].witnesses[0] for key in self.result.broken)
            seeds = [*seeds, *(Seed(witness.points, witness.params) for witness in witnesses)]
        listed = trial.domain if isinstance(trial.domain, Listed) else None
        all_settled = is_proved and set(laws) <= {*proved.proofs, *self.broken}
        first = CONFIRMING_CALLS if all_settled else calls if is_proved else SCREENING_CALLS
        for most in [calls] if listed else sorted({min(first, calls), calls}):
            limited = replace(trial, budget=replace(trial.budget, calls=most))
            if is_proved and listed and len(listed) > CALLED:
                # The proof covers all the rows, and another scan would take as long as the first.
                result = result_of(limited, proved, search(limited, laws, proved.proofs, seeds))
            else:
                result = check(limited, proved, seeds)
            if not self._passes(result, candidate):
                return None
            if all_settled and set(laws) <= {*proved.proofs, *result.broken}:
                break
        verdicts = {key: finding.verdict for key, finding in result.findings.items()}
        if not candidate.domain:
            # A root magnifies the noise around a zero, which can hide a failure that remains.
            for key in self.broken - set(candidate.repairs):
                if verdicts.get(key) is Verdict.UNREFUTED and self._still_fails(trial, key):
                    verdicts[key] = Verdict.REFUTED
        return Repair(
            candidate.title,
            candidate.remark,
            code,
            candidate.domain,
            verdicts,
            candidate.transform,
            derived=TRIANGLE.key in proved.proofs,
        )

    def _still_fails(self, trial: Prepared, key: str) -> bool:
        return trial.judge.shows(self._replayed(trial, key))

    def _changes_nothing(self, trial: Prepared) -> bool:
        """Whether the kernel's counterexample, which is certain, keeps all of its values."""
        before = self.result[PSD.key].witnesses[0].values
        return bool(np.allclose(self._replayed(trial, PSD.key).values, before, rtol=1e-12, atol=0))

    def _replayed(self, trial: Prepared, key: str) -> Case:
        witness = self.result[key].witnesses[0]
        case = Case(witness.law, witness.points, witness.params, ())
        return case.at(trial.under_test, witness.points)

    def _tells_apart(self, trial: Prepared) -> bool:
        """Whether the candidate is positive on most pairs on which d is, and varies if d does.

        A function that is 0 everywhere breaks only separation, and one that is 1 for all different
        points is a metric. Both could otherwise pass as a repair.
        """
        given = self.given
        params = first_setting(given.params)
        pairs = sample_pairs(trial.domain, given.budget.seed, SAMPLED_PAIRS)
        values = [[abs(p.under_test(*pair, params)) for p in (given, trial)] for pair in pairs]
        before, after = np.reshape([both for both in values if both[0] > ZERO], (-1, 2)).T
        kept = after > ZERO * np.minimum(before, 1)
        if kept.sum() <= LEAST_KEPT_APART * len(kept):
            return False
        return _is_constant(before) or not _is_constant(after[kept])

    def _passes(self, result: Result, candidate: Candidate) -> bool:
        """Whether the candidate repairs what it is meant to, and causes no new problem."""
        return (
            set(result.broken) <= self.broken - set(candidate.repairs)
            and all(f.verdict is not Verdict.INCONCLUSIVE for f in result.findings.values())
            and (not result.undefined or bool(self.result.undefined))
        )


def _is_constant(values: Array) -> bool:
    return bool(np.allclose(values, values[0], atol=0))


def _after_mean(outer: Candidate) -> Candidate:
    """The repair that applies `outer` to the mean of both directions."""
    body = outer.body.replace("{xy}", MEAN.body)
    transform = outer.transform and replace(outer.transform, mean=True)
    return Candidate(
        f"{outer.title}, with d {MEAN.title}",
        "",
        body,
        MEAN.repairs + outer.repairs,
        transform=transform,
    )
