"""From a matrix to its verdicts, blame and repairs."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from axiomcheck._audit import hints, repairs
from axiomcheck._audit.blame import NAMED, blame, most_involved
from axiomcheck._audit.matrix import Matrix, bands, working_type
from axiomcheck._audit.noise import Slack, stored_noise
from axiomcheck._audit.pairs import Cases, judge_pairs
from axiomcheck._audit.pairwise import Computed, compute
from axiomcheck._audit.readers.points import Points
from axiomcheck._audit.result import Audit, BlamedEntry, BlamedPoint, Closure
from axiomcheck._audit.scan import scan
from axiomcheck._audit.survey import survey
from axiomcheck._audit.tiles import BINS_PER_DECADE, Plan
from axiomcheck._audit.workers import Workers
from axiomcheck._core.axioms import AXIOMS, Axiom
from axiomcheck._core.distance import Distance, Progress
from axiomcheck._core.errors import InputError
from axiomcheck._core.findings import Evidence, Finding, Proof, Step, Verdict, Witness

_UNITS = {1: "points", 2: "pairs", 3: "triples"}


@dataclass(frozen=True)
class Options:
    tolerance: float = 0.0
    exponent: bool = False  # seek the largest that works, at the cost of several scans
    closure: bool = False
    workers: Workers = field(default_factory=Workers)
    progress: Progress = lambda stage, share: None

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < math.inf:
            raise InputError(f"The tolerance is a finite number from 0 up, not {self.tolerance}.")


def audit_points(name: str, points: Points, distance: Distance, options: Options) -> Audit:
    computed = compute(distance, points, options.workers, options.progress)
    audit = audit_matrix(f"{distance.name} on {name}", computed.matrix, options, computed)
    findings = {
        key: replace(
            finding,
            witnesses=tuple(
                replace(witness, params=distance.params, evidence=Evidence.OBSERVED)
                for witness in finding.witnesses
            ),
        )
        for key, finding in audit.findings.items()
    }
    if computed.undecided and not computed.separation.count:
        reason = f"{computed.undecided:,} pairs are too close to tell their distance from 0"
        findings["separation"] = replace(
            findings["separation"], verdict=Verdict.UNREFUTED, proof=None, reason=reason
        )
    return replace(
        audit,
        findings=findings,
        params=distance.params,
        calls=computed.calls,
        undefined=computed.undefined,
    )


def audit_matrix(
    name: str, matrix: Matrix, options: Options, computed: Computed | None = None
) -> Audit:
    values, labels, size, workers = matrix.values, matrix.labels, matrix.size, options.workers
    seen = survey(values, workers)
    if size > 1 and seen.missing == size * (size - 1):
        raise InputError(f"{name}: Every distance between two points is missing.")
    noise = computed.noise if computed else stored_noise(values, seen.whole, seen.smallest)
    # A triple has three entries, and each brings its noise.
    rounding = Slack(noise.relative, 3 * noise.absolute)
    slack = Slack(noise.relative, rounding.absolute + options.tolerance * (1 + noise.relative))
    plan = Plan(slack, seen.symmetric, seen.missing > 0)
    cases = judge_pairs(values, seen, noise, slack, options.tolerance, workers)
    if computed:
        cases["separation"] = computed.separation
    negative = cases["nonnegativity"].count > 0
    if options.closure and negative:
        raise InputError(f"{name}: With negative entries there are no shortest paths to repair it.")

    found = scan(values, plan, workers, partial(options.progress, "scanning"))
    worst = tuple((i, k, j) for _, i, k, j in found.worst)
    excess = _tidy(found.worst[0].excess, matrix, worst[0]) if worst else 0.0
    cases["triangle"] = Cases(found.tried, found.triples, worst, excess)
    scope = _scope(size, seen.missing, options.tolerance, noise.absolute if computed else 0)
    findings = {key: _finding(AXIOMS[key], cases[key], matrix, scope) for key in AXIOMS}
    if found.tried and not negative:
        ratio = found.ratio if found.triples or options.tolerance else min(found.ratio, 1.0)
        findings["triangle"] = replace(findings["triangle"], worst_ratio=ratio)

    notes = [
        *matrix.notes,
        *hints.diagonal_note(values, cases),
        *hints.triangle_note(values, cases),
    ]
    if not computed and not negative:
        notes += hints.rounding_note(values, cases, found.ratio)
    exponent = None
    if options.exponent and found.triples:
        advance = partial(options.progress, "trying exponents")
        strict = Plan(rounding, seen.symmetric)
        exponent = (
            not negative and repairs.largest_exponent(values, found, strict, workers, advance)
        ) or 0.0
    return Audit(
        name=name,
        domain=f"{size:,} point{'s' * (size > 1)}",
        findings=findings,
        notes=tuple(notes),
        size=size,
        labels=labels,
        missing=seen.missing,
        tolerance=options.tolerance,
        broken_cases={key: cases[key].count for key in AXIOMS},
        triples=found.triples,
        pairs=found.pairs,
        worst_excess=excess,
        blamed_entries=tuple(
            BlamedEntry(
                (labels[c.i], labels[c.j]),
                _entry(matrix, c.i, c.j),
                c.too_long,
                c.triples,
                _tidy(c.bound, matrix, (c.i, c.j)),
            )
            for c in blame(values, found, plan)
        ),
        blamed_points=tuple(
            BlamedPoint(labels[at], int(found.involved[at])) for at in most_involved(found, NAMED)
        ),
        exponent=exponent,
        heat=found.heat,
        histogram=tuple(
            (10 ** (at / BINS_PER_DECADE), 10 ** ((at + 1) / BINS_PER_DECADE), count)
            for at, count in found.histogram.items()
        ),
        closure=_closure(matrix, plan, options, computed) if options.closure else None,
    )


def _closure(matrix: Matrix, plan: Plan, options: Options, computed: Computed | None) -> Closure:
    advance = partial(options.progress, "repairing")
    paths = repairs.closure(matrix.values, plan, options.workers, advance)
    lowered = sum(int((paths[rows] < matrix.values[rows]).sum()) for rows in bands(matrix.size))
    lowered -= int((matrix.values.diagonal() > 0).sum())
    again = replace(options, exponent=False, closure=False)
    if computed:  # Once written, the matrix no longer says how noisy its arithmetic was.
        again = replace(again, tolerance=plan.slack.absolute)
    audit = audit_matrix("the closure", Matrix(paths, matrix.labels), again)
    return Closure(paths, lowered, audit)


def _scope(size: int, missing: int, tolerance: float, noise: float) -> str:
    parts = [f"these {size:,} points" if size > 1 else "this point"]
    if missing:
        parts.append(f"leaving out {missing:,} missing entr{'ies' if missing > 1 else 'y'}")
    if tolerance:
        parts.append(f"within a tolerance of {tolerance:g}")
    if noise:
        parts.append(f"within the arithmetic's noise of {noise:.1g} an entry")
    return ", ".join(parts)


def _finding(axiom: Axiom, cases: Cases, matrix: Matrix, scope: str) -> Finding:
    if cases.count:
        mirrors = {at[::-1] for at in cases.worst if at[0] < at[-1] and len(at) == 2}
        witnesses = tuple(
            Witness(
                tuple(matrix.labels[index] for index in at),
                {},
                tuple(_entry(matrix, at[a], at[b]) for a, b in axiom.pairs),
                Evidence.EXACT,
            )
            for at in cases.worst
            if at not in mirrors
        )
        return Finding(axiom, Verdict.REFUTED, witnesses=witnesses, tried=cases.tried)
    unit = _UNITS[len(axiom.points)]
    if not cases.tried and matrix.size >= len(axiom.points) and axiom.key != "separation":
        return Finding(axiom, Verdict.UNREFUTED, reason="the entries that it needs are missing")
    if axiom.key == "identity" and not matrix.diagonal:
        summary, step = "no diagonal is given", "The source holds no diagonal, so it is taken as 0."
    elif axiom.key == "symmetry" and matrix.mirrored:
        summary, step = "one triangle is given", "Each entry stands for both directions."
    else:
        summary = f"all {cases.tried:,} {unit}" if cases.tried > 1 else f"all {unit}"
        step = f"It holds on {summary}: each was checked."
    return Finding(axiom, Verdict.PROVED, Proof(summary, scope, (Step(step),)), tried=cases.tried)


def _entry(matrix: Matrix, i: int, j: int) -> float:
    """An entry as it prints in its own type: float32's 0.1 is 0.1."""
    entry = matrix.values[i, j]
    return float(str(entry)) if matrix.values.dtype.kind == "f" else float(entry)


def _tidy(number: float, matrix: Matrix, at: tuple[int, ...]) -> float:
    """A sum or difference of entries without the last digits that binary arithmetic added."""
    size = max(abs(number), abs(float(matrix.values[at[0], at[-1]])))
    if not 0 < size < math.inf or number % 1 == 0:
        return number
    unit = size * 2 * float(np.finfo(working_type(matrix.values)).eps)
    short = (float(f"{number:.{digits}g}") for digits in range(1, 18))
    return next(value for value in short if abs(value - number) <= unit)
