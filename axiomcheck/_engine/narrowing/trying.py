"""Checking the narrower domains in turn, and keeping those on which less fails."""

from collections.abc import Sequence
from dataclasses import replace

from axiomcheck._core.domain import Domain
from axiomcheck._core.errors import InputError
from axiomcheck._core.expectation import Expectation
from axiomcheck._core.findings import Narrower, Result, Verdict
from axiomcheck._core.observations import Seed
from axiomcheck._core.params import first_setting
from axiomcheck._core.progress import Progress
from axiomcheck._core.proved import Proved
from axiomcheck._core.silence import silence
from axiomcheck._engine.check import check, restarting, result_of
from axiomcheck._engine.fixes.trying import SCREENING_CALLS, with_fixes
from axiomcheck._engine.narrowing.candidates import candidates, moved_into
from axiomcheck._engine.narrowing.refusals import is_refusal, refuses_just_the_rest
from axiomcheck._engine.prepare import Prepared, prepare
from axiomcheck._engine.proving import prove
from axiomcheck._engine.searching import search

UNDEFINED = "undefined"  # the failure to give a number, listed beside the keys of the laws
NO_TIME = "Not all narrower domains were tried: raise --timeout, or pass --domain."


@silence()
def with_narrower(result: Result, prepared: Prepared, progress: Progress) -> Result:
    """The result with those on narrower domains, if the domain was guessed and something fails."""
    expectation = prepared.distance.expectation
    if prepared.distance.domain is not None or not (result.broken or result.undefined):
        return result
    params = first_setting(prepared.params)
    within = candidates(
        prepared.domain, lambda x, y: prepared.under_test(x, y, params), result.kernel
    )
    domains = [domain for domain in within if domain != prepared.domain]
    progress("narrowing", 0)
    result = _on_accepted_points(result, prepared, domains, progress) or result

    widest = failures = _failures(result, expectation)
    steps: list[Narrower] = []
    for domain in domains:
        if not failures:
            break
        if prepared.under_test.expired:
            return replace(result, narrower=tuple(steps), notes=(*result.notes, NO_TIME))
        latest = steps[-1].result if steps else result
        seeds = _seeds([result, latest], domain)
        # What an earlier step has removed must not come back, and some other failure must go.
        removed = (widest | {UNDEFINED}) - failures
        screened = _failures(_screened(prepared, domain, seeds), expectation, settled=True)
        if screened & removed or screened >= failures:
            continue
        found = _checked(prepared, domain, seeds)
        left = _failures(found, expectation) if found else failures
        if found and not (left & removed or left >= failures):
            # An intermediate domain is worth showing only if its verdicts differ.
            steps = [step for step in steps if step.result.broken != found.broken]
            steps.append(Narrower(repr(domain), found))
            failures = left
    if steps and not failures:
        # Nothing fails on the points that were probably meant, so no other points are proposed.
        result = replace(result, repairs=tuple(r for r in result.repairs if not r.domain))
    return replace(result, narrower=tuple(steps))


def _failures(result: Result, expectation: Expectation, settled: bool = False) -> set[str]:
    """What goes against the expectation. With `settled`, inconclusive laws are left out."""
    verdicts = (Verdict.REFUTED,) if settled else (Verdict.REFUTED, Verdict.INCONCLUSIVE)
    return {
        surprise.axiom or UNDEFINED
        for surprise in expectation.surprises(result)
        if not surprise.axiom or result[surprise.axiom].verdict in verdicts
    }


def _on_accepted_points(
    result: Result, prepared: Prepared, domains: Sequence[Domain], progress: Progress
) -> Result | None:
    """The result on the domain that the function's own check of its arguments describes, if any."""
    under_test = prepared.under_test
    refusals = (c for c in result.undefined if is_refusal(under_test, *c.points, c.params))
    if not (refusal := next(refusals, None)):
        return None
    domain = next((d for d in domains if refuses_just_the_rest(prepared, d, refusal)), None)
    found = domain and _checked(prepared, domain, _seeds([result], domain), progress)
    # A counterexample on points that the function does accept is never dropped.
    if not found or not set(result.broken) <= set(found.broken):
        return None
    note = f'The function refuses other points, so they were left out (--domain "{domain!r}").'
    return replace(found, notes=(note, *found.notes))


def _seeds(results: Sequence[Result], domain: Domain) -> list[Seed]:
    """The known failures, moved into the domain, so that none goes away by being overlooked."""
    cases = []
    for result in {id(result): result for result in results}.values():
        witnesses = (w for key in result.broken for w in result[key].witnesses)
        cases += [Seed(w.points, w.params) for w in witnesses]
        cases += [Seed(case.points, case.params) for case in result.undefined]
    return [Seed(moved, case.params) for case in cases for moved in moved_into(domain, case.points)]


def _screened(prepared: Prepared, domain: Domain, seeds: Sequence[Seed]) -> Result:
    """A short search with no proofs, which is enough to reject most domains."""
    trial = replace(
        prepared,
        measure=replace(prepared.measure, domain=domain, formula=None),
        budget=replace(prepared.budget, calls=min(SCREENING_CALLS, prepared.budget.calls)),
    )
    return result_of(trial, Proved(), search(trial, trial.laws, (), seeds))


def _checked(
    prepared: Prepared, domain: Domain, seeds: Sequence[Seed], fixing: Progress | None = None
) -> Result | None:
    """The check that --domain would make, or None if the function cannot take these points.

    Repairs are tried only with `fixing`, which is told of their progress.
    """

    def run(trial: Prepared, more: Sequence[Seed]) -> Result:
        proved = prove(trial, trial.laws)
        result = check(trial, proved, [*seeds, *more])
        return with_fixes(result, trial, proved, fixing) if fixing else result

    call = ",".join([prepared.distance.call, *prepared.binding.words])
    distance = replace(prepared.distance, domain=domain, call=call)
    budget = replace(prepared.budget, timeout=prepared.time_left())
    try:
        return restarting(prepare(distance, budget), run)
    except InputError:
        return None
