"""Drawing points with Hypothesis, repeatably and without leaving anything behind."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from axiomcheck._core.domain import Domain, Points
from axiomcheck._core.errors import InputError
from axiomcheck.domains._options import Named


class _Enough(BaseException):
    """Ends a run at once: Hypothesis takes any ordinary exception for a failing example."""


def draw_triples(domain: Domain, seed: int, count: int) -> list[Points]:
    """Up to `count` triples from the domain's strategy, the simplest first."""
    from hypothesis.errors import Unsatisfiable

    drawn: list[Points] = []
    try:
        _run(domain, seed, count, drawn.append)
    except Unsatisfiable:
        raise InputError("The domain's strategy gives no point. Loosen its filter.") from None
    except Exception as error:
        if isinstance(domain, Named):
            raise
        message = f"The domain's strategy raised {type(error).__name__}: {error}"
        raise InputError(message) from error
    return drawn


def shrink(domain: Domain, seed: int, tests: int, holds: Callable[[Points], bool]) -> None:
    """Let Hypothesis look for triples that `holds` accepts, and offer ever simpler ones."""
    turns = itertools.count()

    def test(triple: Points) -> None:
        if next(turns) >= tests:
            raise _Enough
        if all(map(domain.contains, triple)) and holds(triple):
            raise AssertionError

    # However the run ends, `holds` has seen all that was found.
    with suppress(_Enough, Exception):
        _run(domain, seed, max(tests // 3, 1), test)


def _run(domain: Domain, seed: int, count: int, test: Callable[[Points], None]) -> None:
    import hypothesis

    def run() -> None:
        @hypothesis.seed(seed)
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=count,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            database=None,
            deadline=None,
            derandomize=False,
            backend="hypothesis",
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(domain._triples())
        def each(triple: Points) -> None:
            test(triple)

        each()

    _thread(os.getpid()).submit(_isolated()(run)).result()


@cache
def _thread(process: int) -> ThreadPoolExecutor:
    """Hypothesis keeps its context per thread, so here it sees no running test of the user's.

    The thread is kept, since Hypothesis runs a full garbage collection in each new one. A forked
    process inherits no threads, and gets its own.
    """
    return ThreadPoolExecutor(1)


@contextmanager
def _isolated() -> Iterator[None]:
    """Keep Hypothesis out of the working folder, and blind to the literals of local modules.

    It mixes those into its draws, so a seed would mean something else in every project. No
    setting turns that off, hence the one private name here.
    """
    from hypothesis import configuration
    from hypothesis.internal.conjecture.providers import HypothesisProvider

    provider: Any = HypothesisProvider
    usual = getattr(provider, "_maybe_draw_constant", None)
    storage: Any = configuration.storage_directory(intent_to_write=False)
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        provider._maybe_draw_constant = lambda *args, **kwargs: None
        try:
            yield
        finally:
            provider._maybe_draw_constant = usual
            configuration.set_hypothesis_home_dir(getattr(storage, "path", storage))
