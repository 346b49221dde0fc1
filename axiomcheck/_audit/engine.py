"""From a matrix to its verdicts and blame."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from axiomcheck._audit import hints
from axiomcheck._audit.blame import NAMED, blame, most_involved
from axiomcheck._audit.matrix import Matrix, working_type
from axiomcheck._audit.noise import Noise, Slack, stored_noise
from axiomcheck._audit.pairs import Cases, judge_pairs
from axiomcheck._audit.result import Audit, BlamedEntry, BlamedPoint, Options
from axiomcheck._audit.scan import scan
from axiomcheck._audit.survey import survey
from axiomcheck._audit.tiles import Plan
from axiomcheck._core.axioms import AXIOMS, IDENTITY, SEPARATION, SYMMETRY, Axiom
from axiomcheck._core.errors import InputError
from axiomcheck._core.findings import Evidence, Finding, Proof, Step, Verdict, Witness

UNITS = {1: "point", 2: "pair", 3: "triple"}
# The counterexample at these rows, if it stands.
Confirm = Callable[[Axiom, tuple[int, ...]], Witness | None]


@dataclass(frozen=True)
class Origin:
    """What is known of a matrix that was computed from points."""

    name: str  # of the data
    noise: Noise
    separation: Cases  # equal points are rightly 0 apart, so the matrix alone cannot tell
    confirm: Confirm


def audit_matrix(
    name: str, matrix: Matrix, options: Options, origin: Origin | None = None
) -> Audit:
    values, labels, size, workers = matrix.values, matrix.labels, matrix.size, options.workers
    seen = survey(values, workers)
    if size > 1 and seen.missing == size * (size - 1):
        raise InputError(f"{name}: Every distance between two points is missing.")
    noise = origin.noise if origin else stored_noise(values, seen)
    # A triple has three entries, and each brings its noise.
    slack = Slack(noise.relative, 3 * noise.absolute + options.tolerance * (1 + noise.relative))
    plan = Plan(slack, seen.symmetric, seen.missing > 0)
    cases = judge_pairs(values, seen, noise, slack, options.tolerance, workers)
    if origin:
        cases["separation"] = origin.separation
    found = scan(values, plan, workers, partial(options.progress, "scanning"))
    worst = tuple((i, k, j) for _, i, k, j in found.worst)
    excess = _tidy(found.worst[0].excess, matrix, worst[0]) if worst else 0.0
    cases["triangle"] = Cases(found.tried, found.triples, worst, excess)

    scope = _scope(size, seen.missing, options.tolerance, origin)
    confirm = origin.confirm if origin else partial(_as_stored, matrix)
    findings = {k: _finding(axiom, cases[k], matrix, scope, confirm) for k, axiom in AXIOMS.items()}
    counts = {key: cases[key].count if findings[key].witnesses else 0 for key in AXIOMS}
    broken, negative = counts["triangle"] > 0, counts["nonnegativity"] > 0
    if broken and not negative:
        findings["triangle"] = replace(findings["triangle"], worst_ratio=found.ratio)

    notes = [*matrix.notes, *hints.diagonal_note(values, cases)]
    if not origin and not negative:
        notes += hints.triangle_note(values, cases)
        notes += hints.rounding_note(values, cases, found.ratio)
    if origin and noise.absolute:
        notes.append(
            f"Each distance is allowed an error of {noise.absolute:.0e}, for the measured rounding."
        )
    return Audit(
        name=name,
        domain=scope,
        findings=findings,
        notes=tuple(notes),
        matrix=matrix,
        options=options,
        plan=plan,
        scan=found,
        missing=seen.missing,
        counts=counts,
        worst_excess=excess if broken else 0.0,
        blamed_entries=tuple(
            BlamedEntry(
                (labels[c.i], labels[c.j]),
                _entry(matrix, c.i, c.j),
                c.too_long,
                c.triples,
                _tidy(c.bound, matrix, (c.i, c.j)),
            )
            for c in (blame(values, found, plan) if broken else ())
        ),
        blamed_points=tuple(
            BlamedPoint(labels[at], int(found.involved[at]))
            for at in (most_involved(found, NAMED) if broken else ())
        ),
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _scope(size: int, missing: int, tolerance: float, origin: Origin | None) -> str:
    points = counted(size, "point")
    parts = [f"the {points} of {origin.name}" if origin else f"its {points}"]
    if missing:
        parts.append(f"leaving out {counted(missing, 'missing distance')}")
    if tolerance:
        parts.append(f"within a tolerance of {tolerance:g}")
    return ", ".join(parts)


def _as_stored(matrix: Matrix, axiom: Axiom, at: tuple[int, ...]) -> Witness:
    values = tuple(_entry(matrix, at[i], at[j]) for i, j in axiom.pairs)
    return Witness(at, {}, values, Evidence.EXACT)


def _finding(axiom: Axiom, cases: Cases, matrix: Matrix, scope: str, confirm: Confirm) -> Finding:
    unit = UNITS[len(axiom.points)]
    if cases.count:
        mirrors = {at[::-1] for at in cases.worst if len(at) == 2 and at[0] < at[1]}
        witnesses = tuple(
            replace(witness, points=tuple(matrix.labels[index] for index in at))
            for at in cases.worst
            if at not in mirrors and (witness := confirm(axiom, at))
        )
        if witnesses:
            return Finding(axiom, Verdict.REFUTED, witnesses=witnesses, tried=cases.tried)
        reason = f"it seems to fail on {counted(cases.count, unit)}, but rounding may be the cause"
        return Finding(axiom, Verdict.UNREFUTED, tried=cases.tried - cases.count, reason=reason)
    if not cases.tried and matrix.size >= len(axiom.points) and axiom is not SEPARATION:
        return Finding(axiom, Verdict.UNREFUTED, reason="the entries that it needs are missing")
    if axiom is IDENTITY and not matrix.diagonal:
        summary, step = "no diagonal is given", "The source holds no diagonal, so it is taken as 0."
    elif axiom is SYMMETRY and matrix.mirrored:
        summary, step = "one triangle is given", "Each entry stands for both directions."
    else:
        summary, step = f"{counted(cases.tried, unit)} checked", f"Every {unit} was checked."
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
