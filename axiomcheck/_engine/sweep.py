"""Where in a parameter's range each axiom is proved, refuted or open."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from axiomcheck._certify.case import ZERO, Case
from axiomcheck._core.axioms import TRIANGLE
from axiomcheck._core.distance import Budget, Distance
from axiomcheck._core.findings import Finding, Verdict, Witness
from axiomcheck._core.observations import Seed
from axiomcheck._core.params import Range
from axiomcheck._core.progress import Progress, no_progress
from axiomcheck._core.proved import Proved
from axiomcheck._core.sweep import Stretch, Sweep
from axiomcheck._engine.check import observe, restarting
from axiomcheck._engine.conclude import conclude
from axiomcheck._engine.prepare import Prepared, prepare
from axiomcheck._engine.proving import prove
from axiomcheck._formula.constants import read_constant
from axiomcheck._formula.expr import parameter, substitute

GRID = 12  # intervals of the first pass
# A boundary is located to this fraction of the range's width, or of its own size if less.
RESOLUTION = 1e-3
MOST_VALUES = 72
# A counterexample of more than so many points takes seconds to confirm. It also shows that the
# search is at its limit, and not the law, so that boundary is located only to this fraction.
MANY_POINTS, COARSE_RESOLUTION = 50, 0.05
# A law can hold at one value alone, as Minkowski's distance is Euclidean only at p = 2. No grid
# meets such a value, but it is nearly always round. These have one or two digits, roundest first.
ROUND_VALUES = sorted(
    {
        sign * float(f"{n}e{power}") + 0.0
        for sign in (1, -1)
        for n in range(100)
        for power in (-2, -1, 0, 1)
    },
    key=lambda value: (len(f"{abs(value):g}"), abs(value), value),
)
# At most so many round values are checked in full because no counterexample carries over to them.
MOST_ROUND_VALUES = 8
EXHAUSTIVE = "Every case was checked at each value tried, so an unrefuted law holds at those."


def sweep(distance: Distance, name: str, budget: Budget, progress: Progress = no_progress) -> Sweep:
    return restarting(prepare(distance, budget, progress), partial(_sweep, name, progress))


def _sweep(name: str, progress: Progress, prepared: Prepared, seeds: Sequence[Seed]) -> Sweep:
    run = _Sweep(prepared, name, seeds, progress)
    run.explore()
    distance, formula = prepared.distance, prepared.formula
    tried = () if distance.kernel else sorted(run.found)
    ratios = ((v, run.found[v][TRIANGLE.key].worst_ratio) for v in tried)
    return Sweep(
        distance.name,
        prepared.domain.describe(),
        name,
        distance.params,
        {key: tuple(run.stretches(key)) for key in prepared.laws},
        tuple((value, ratio) for value, ratio in ratios if ratio is not None),
        prepared.laws,
        formula.math if formula else None,
        run.calls,
        tuple(run.conditions),
        distance.read_as,
        tuple(dict.fromkeys([*prepared.notes, *run.notes])),
    )


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that lies between the two, and is nearest to halfway."""
    middle = (low + high) / 2
    digits = itertools.count(-math.ceil(math.log10(high - low)) - 1)
    return next(v + 0.0 for v in (round(middle, k) for k in digits) if low < v < high)


class _Sweep:
    """Tries a grid of values, then bisects wherever neighbours differ in a verdict.

    Between two refuted values it replays their counterexamples at the round values, and tries
    those at which neither fails.
    """

    def __init__(
        self, prepared: Prepared, name: str, seeds: Sequence[Seed], progress: Progress
    ) -> None:
        self.prepared, self.name, self.seeds, self.progress = prepared, name, seeds, progress
        self.proved = prove(prepared, prepared.laws)  # over the whole range
        self.span: Range = prepared.params[name]
        self.resolution = RESOLUTION * (self.span.high - self.span.low)
        self.found: dict[float, dict[str, Finding]] = {}
        self.calls = 0
        self.conditions: dict[str, None] = {}
        self.notes: list[str] = []

    def explore(self) -> None:
        low, high = self.span.low, self.span.high
        step = (high - low) / GRID
        inner = np.linspace(low, high, GRID + 1)[1:-1].tolist()
        ends = (
            roundest(low, low + self.resolution) if self.span.low_open else low,
            roundest(high - self.resolution, high) if self.span.high_open else high,
        )
        grid = [roundest(v - step / 2, v + step / 2) for v in inner] if step else []
        for value in dict.fromkeys([*ends, *grid]):
            self.test(value)
        for value in itertools.islice(filter(self._may_hold, ROUND_VALUES), MOST_ROUND_VALUES):
            self.test(value)
        while len(self.found) < MOST_VALUES and (gap := next(self._changes(), None)):
            self.test(roundest(*gap))

    def _may_hold(self, value: float) -> bool:
        """Whether a law might hold at this value, although it is refuted on both sides of it.

        That is so if the counterexamples from both sides satisfy the law at this value.
        """
        below = max((tried for tried in self.found if tried <= value), default=value)
        above = min((tried for tried in self.found if tried >= value), default=value)
        if not below < value < above or self.prepared.under_test.expired:
            return False
        return any(
            not any(self._fails_at(value, witness) for witness in low.witnesses + high.witnesses)
            for low, high in zip(
                self.found[below].values(), self.found[above].values(), strict=True
            )
            if low.witnesses and high.witnesses
        )

    def _fails_at(self, value: float, witness: Witness) -> bool:
        """Whether the counterexample clearly carries over to this value of the parameter."""
        law, params = witness.law, {**witness.params, self.name: value}
        case = Case(law, witness.points, params, ()).at(self.prepared.under_test, witness.points)
        self.calls += len(case.values)
        return case.largest <= ZERO if law.forbids_zero else case.margin > ZERO

    def _changes(self) -> Iterator[tuple[float, float]]:
        """Neighbouring values with different verdicts, too far apart to be called a boundary."""
        for a, b in itertools.pairwise(sorted(self.found)):
            pairs = zip(self.found[a].values(), self.found[b].values(), strict=True)
            widths = (self._located_to(a, b, f, g) for f, g in pairs if f.verdict is not g.verdict)
            if b - a > min(widths, default=math.inf) and not self.prepared.under_test.expired:
                yield a, b

    def _located_to(self, a: float, b: float, *findings: Finding) -> float:
        """The width to which a change of verdict between these two values is narrowed."""
        size = max(abs(a), abs(b), self.resolution)
        large = any(len(w.points) > MANY_POINTS for f in findings for w in f.witnesses)
        if large and not any(finding.proof for finding in findings):
            return COARSE_RESOLUTION * min(size, self.span.high - self.span.low)
        return min(self.resolution, RESOLUTION * size)

    def prove(self, span: Range, *keys: str) -> Proved:
        return prove(self.prepared, keys, {**self.prepared.params, self.name: span})

    def test(self, value: float) -> None:
        self.progress("sweeping", min(len(self.found) / (2 * GRID), 1))
        proved, laws = self.proved, self.prepared.laws
        if open_keys := [key for key in laws if key not in proved.proofs]:
            here = self.prove(Range(value, value), *open_keys)
            proved = replace(here, proofs=proved.proofs | here.proofs)
        seeds = [Seed(points, {**params, self.name: value}) for points, params in self.seeds]
        observations, _, notes = observe(self._at(value), proved, seeds)
        self.calls += sum(observations.calls.values())
        self.notes += notes
        if any(
            seen.exhaustive and key not in proved.proofs for key, seen in observations.laws.items()
        ):
            self.notes.append(EXHAUSTIVE)
        # Trying every case proves a law at this value alone, and a proved stretch claims more.
        seen = {key: replace(found, exhaustive=None) for key, found in observations.laws.items()}
        self.found[value] = conclude(laws, proved, replace(observations, laws=seen))

    def _at(self, value: float) -> Prepared:
        """The distance as `check` has it when the parameter is given this one value."""
        given, formula = self.prepared, self.prepared.formula
        if formula:
            fixed = substitute(formula.expr, {parameter(self.name): read_constant(value)})
            formula = replace(formula, expr=fixed)
        return replace(
            given,
            distance=replace(given.distance, params={**given.params, self.name: value}),
            measure=replace(given.measure, formula=formula),
        )

    def stretches(self, key: str) -> Iterator[Stretch]:
        """Divide the parameter's range into intervals, each with one verdict on this law.

        A refuted interval begins and ends at values that have a counterexample. A proved interval
        is proved at every value in it, and not only at those that were tried.
        """
        stretches, start, was_open = list[Stretch](), self.span.low, self.span.low_open
        runs = self._runs(key)
        for k, (verdict, values) in enumerate(runs):
            span = Range(values[0], values[-1])
            whole = self._to_the_ends(span, k == 0, k == len(runs) - 1)
            if verdict is Verdict.PROVED and whole != span and self._covers(whole, key):
                span = whole
            if start < span.low:
                unsure = Verdict.INCONCLUSIVE in (verdict, runs[max(k - 1, 0)][0])
                between = Verdict.INCONCLUSIVE if unsure else Verdict.UNREFUTED
                stretches.append(Stretch(Range(start, span.low, was_open, True), between))
            # The counterexample that is shown is at the roundest value.
            plainest = self.found[min(values, key=lambda v: len(repr(v)))][key]
            stretches.append(Stretch(span, verdict, next(iter(plainest.witnesses), None)))
            start, was_open = span.high, True
        if start < self.span.high:
            stretches.append(
                Stretch(replace(self.span, low=start, low_open=True), Verdict.UNREFUTED)
            )
        for _, alike in itertools.groupby(stretches, lambda stretch: stretch.verdict):
            first, *rest = alike
            last = (rest or [first])[-1].span
            yield replace(first, span=replace(first.span, high=last.high, high_open=last.high_open))

    def _runs(self, key: str) -> list[tuple[Verdict, list[float]]]:
        """Group consecutive values by verdict. A proved group needs a proof between them too."""
        runs: list[tuple[Verdict, list[float]]] = []
        by_verdict = itertools.groupby(sorted(self.found), lambda v: self.found[v][key].verdict)
        for verdict, group in by_verdict:
            values = list(group)
            if verdict is Verdict.PROVED and not self._covers(Range(values[0], values[-1]), key):
                gaps = itertools.pairwise(values)
                if not all(self._covers(Range(*gap), key) for gap in gaps):
                    verdict = Verdict.UNREFUTED
            if runs and runs[-1][0] is verdict:
                runs[-1][1].extend(values)
            else:
                runs.append((verdict, values))
        return runs

    def _covers(self, span: Range, key: str) -> bool:
        """Whether the law is proved on all of `span`. Any condition of the proof is recorded."""
        proved = self.proved
        if key not in proved.proofs or proved.conditional:
            proved = self.prove(span, key)
        if key in proved.proofs and proved.conditional:
            self.conditions[proved.conditional] = None
        return key in proved.proofs

    def _to_the_ends(self, span: Range, first: bool, last: bool) -> Range:
        """Extend the first interval down, and the last one up, to the end of the whole range."""
        if first:
            span = replace(span, low=self.span.low, low_open=self.span.low_open)
        return replace(span, high=self.span.high, high_open=self.span.high_open) if last else span
