"""The stage that searches for counterexamples.

Each further law is searched separately, so asking about it cannot change the verdict on an axiom.
"""

from collections.abc import Collection, Mapping, Sequence

from axiomcheck._core.axioms import TRIANGLE
from axiomcheck._core.law import Law
from axiomcheck._core.observations import Observations, Seed, has_refuted_premise
from axiomcheck._core.params import first_setting
from axiomcheck._core.progress import Progress, no_progress
from axiomcheck._core.weighted import Weighted
from axiomcheck._engine.prepare import Prepared
from axiomcheck._search import Task, search_pools, search_weighted


def search(
    prepared: Prepared,
    laws: Mapping[str, Law],
    proved: Collection[str] = (),
    seeds: Sequence[Seed] = (),
    progress: Progress = no_progress,
    known: Observations | None = None,
) -> Observations:
    """Test each law that is not yet in the observations `known`, even if it is proved.

    The axioms without premises share one search. Each other law has a search of its own. The keys
    in `proved` only lower the number of calls that are spent on a law.
    """

    def run(some: Mapping[str, Law], seeds: Sequence[Seed]) -> Observations:
        task = Task(prepared.judge, prepared.params, prepared.budget, proved, seeds, progress)
        first = next(iter(some.values()))
        if isinstance(first, Weighted):
            return search_weighted(task, first)
        return search_pools(task, some)

    if landmarks := tuple(filter(prepared.domain.contains, prepared.binding.layout.landmarks)):
        seeds = [*seeds, Seed(landmarks, first_setting(prepared.params))]
    axioms = prepared.distance.axioms
    found = known or run({key: law for key, law in axioms.items() if not law.premises}, seeds)
    # A broken triangle often breaks the stronger laws too.
    if (triangle := found.laws.get(TRIANGLE.key)) and triangle.witnesses:
        seeds = [Seed(triangle.witnesses[0].points, triangle.witnesses[0].params)]
    for key, law in laws.items():
        if not (key in found.laws or found.erratic or has_refuted_premise(law, found.laws)):
            found = found.adding(run({key: law}, () if law.moves else seeds))
    return found
