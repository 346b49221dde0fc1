"""Drawing points with Hypothesis, repeatably and without leaving anything behind."""

import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from axiomcheck._core.domain import Domain, Points
from axiomcheck._core.errors import InputError

_LOCK = threading.Lock()


def draw_triples(domain: Domain, seed: int, count: int) -> list[Points]:
    """Up to `count` triples from the domain's strategy, the simplest first."""
    import hypothesis

    drawn: list[Points] = []

    def run() -> None:
        @hypothesis.seed(seed)
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=count,
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            derandomize=False,
            backend="hypothesis",
            verbosity=hypothesis.Verbosity.quiet,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(domain._triples())
        def collect(triple: Points) -> None:
            drawn.append(triple)

        collect()

    # Hypothesis keeps its context per thread, so a test of the user's that is running is not seen.
    with _LOCK, _isolated(), ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(run).result()
        except hypothesis.errors.Unsatisfiable:
            raise InputError("The domain's strategy gives no point. Loosen its filter.") from None
        except Exception as error:
            if type(domain).__module__.startswith("axiomcheck.") and domain._shape():
                raise
            message = f"The domain's strategy raised {type(error).__name__}: {error}"
            raise InputError(message) from error
    return drawn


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
    storage = configuration.storage_directory(intent_to_write=False)
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        provider._maybe_draw_constant = lambda *args, **kwargs: None
        try:
            yield
        finally:
            provider._maybe_draw_constant = usual
            configuration.set_hypothesis_home_dir(getattr(storage, "path", storage))
