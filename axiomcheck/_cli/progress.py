"""Progress on standard error: bars in a terminal, and now and then a line in a log."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from axiomcheck._report.text import printable
from axiomcheck._targets.processes import FINISHED, Watcher

LOG_EVERY = 5.0  # seconds


@contextmanager
def watching(names: Sequence[str]) -> Iterator[Watcher]:
    names = [printable(name) for name in names]
    if sys.stderr.isatty():
        yield from _bars(names)
    else:
        yield _log(names)


def _bars(names: Sequence[str]) -> Iterator[Watcher]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

    # No thread refreshes the bars, since a process with threads cannot safely fork.
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    whole = bars.add_task(f"{len(names)} distances", total=len(names), visible=len(names) > 1)
    tasks: dict[int, TaskID] = {}

    def watch(index: int, stage: str, share: float) -> None:
        if index not in tasks:
            tasks[index] = bars.add_task("", total=1)
        bars.update(
            tasks[index], description=f"{names[index]}: {stage}", completed=min(share, 0.99)
        )
        if stage == FINISHED:
            bars.remove_task(tasks[index])
            bars.advance(whole)
        bars.refresh()

    with bars:
        yield watch


def _log(names: Sequence[str]) -> Watcher:
    told: dict[int, float] = {}
    finished = []

    def watch(index: int, stage: str, share: float) -> None:
        now = time.monotonic()
        if stage == FINISHED:
            finished.append(index)
            if len(names) > 1:
                click.echo(f"[{len(finished)}/{len(names)}] {names[index]}", err=True)
        elif now > told.setdefault(index, now) + LOG_EVERY:
            told[index] = now
            click.echo(f"{names[index]}: {stage}, {share:.0%}", err=True)

    return watch
