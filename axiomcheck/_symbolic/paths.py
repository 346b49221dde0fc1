"""Running a function on symbols: following every branch, and giving up for good."""

import dis
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NoReturn

from axiomcheck._core.shape import Shape
from axiomcheck._symbolic.expr import UNDEFINED, Expr, every, negate, where

MOST_PATHS = 128
MOST_LINES = 50_000  # of the user's code, so that an endless loop ends
MOST_NODES = 30_000
REBOUND = "__traced__"  # marks the globals of a function whose builtins are our stand-ins
_TRUSTED = ("axiomcheck._symbolic.", "numpy.")
_ASKS_TYPE = frozenset({"isinstance", "type", "hasattr", "getattr", "__class__", "callable"})


class Untraceable(Exception):
    """The function has no formula that we can read. The message names the line."""


@dataclass
class Run:
    """The state of one trace."""

    shape: Shape
    liberties: dict[str, None] = field(default_factory=dict)
    snapped: dict[Expr, float] = field(default_factory=dict)  # floats not taken literally
    constants: dict[float, None] = field(default_factory=dict)  # the sizes of all that were met
    handles_errors: bool = False  # some of the code that ran has an `except`
    single: bool = False  # something was converted to float32
    retyped: bool = False  # an array may be other than float64
    # Kept as well as raised, since a bare `except` in the user's code swallows the error.
    refusal: str = ""
    caught: str = ""  # where an exception passed through the user's code on this path
    place: str = ""
    lines: int = 0
    paths: int = 0
    nodes: int = 0
    in_loop: bool = False
    forced: list[bool] = field(default_factory=list)
    decided: dict[Expr, bool] = field(default_factory=dict)

    def watch(self, frame: FrameType, event: str, arg: Any) -> Any:
        code = frame.f_code
        if event == "call":
            if not is_trusted(frame.f_globals.get("__name__")):
                self.handles_errors |= _has_except(code)
            if REBOUND in frame.f_globals:
                return self.watch
            by_user = frame.f_back is not None and frame.f_back.f_trace == self.watch
            if not by_user or is_trusted(frame.f_globals.get("__name__")):
                return None
            if _ASKS_TYPE.intersection(code.co_names):
                refuse(f"{code.co_name} may branch on the type of its argument")
        elif event == "line":
            self.place, self.lines = f"{code.co_filename}:{frame.f_lineno}", self.lines + 1
            if self.lines > MOST_LINES:
                refuse(f"it runs more than {MOST_LINES:,} lines")
        elif event == "exception" and not issubclass(arg[0], StopIteration | GeneratorExit):
            self.caught = self.caught or self.place
        return self.watch


def _has_except(code: CodeType) -> bool:
    steps = code.co_code[::2]
    handlers, withs = (steps.count(dis.opmap[op]) for op in ("PUSH_EXC_INFO", "WITH_EXCEPT_START"))
    return handlers > withs


@cache
def is_trusted(module: str | None) -> bool:
    """Whether a module's code is ours, NumPy's or Python's, and so none of the user's."""
    name = f"{module}."
    return name.startswith(_TRUSTED) or name.partition(".")[0] in sys.stdlib_module_names


_RUN: ContextVar[Run] = ContextVar("run")
current = _RUN.get


@contextmanager
def running(shape: Shape) -> Iterator[Run]:
    run = Run(shape, retyped=not shape.floats)
    token, debugger = _RUN.set(run), sys.gettrace()
    sys.settrace(run.watch)
    try:
        yield run
    finally:
        sys.settrace(debugger)
        _RUN.reset(token)


def refuse(why: str) -> NoReturn:
    run = _RUN.get(None)
    if run is None:
        raise Untraceable(why)
    if not run.refusal:
        file, _, number = run.place.rpartition(":")
        line = linecache.getline(file, int(number or 0)).strip()
        run.refusal = why
        if line:
            run.refusal += f", at {Path(file).name}:{number}: {line}"
    raise Untraceable(run.refusal)


def decide(condition: Expr) -> bool:
    """The truth of a condition on the path being followed."""
    if condition.op == "truth":
        return bool(condition.value)
    if condition.op == "not":
        return not decide(condition.args[0])
    run = current()
    if condition not in run.decided:
        run.decided[condition] = run.forced.pop(0) if run.forced else True
    return run.decided[condition]


def explore(body: Callable[[], list[Expr]], count: int = 1) -> list[Expr]:
    """Run `body` down every path, and join each of its `count` results into one expression."""
    run = current()
    outer_forced, outer = run.forced, run.decided

    def follow(prefix: list[tuple[Expr, bool]]) -> list[Expr]:
        run.forced, run.decided = [truth for _, truth in prefix], dict(outer)
        results = _one_path(body, count)
        taken = list(run.decided.items())[len(outer) :]
        if taken[: len(prefix)] != prefix:
            refuse("it remembers an earlier call")
        for depth in reversed(range(len(prefix), len(taken))):
            run.paths += 1
            if run.paths > MOST_PATHS:
                refuse(f"it has more than {MOST_PATHS} branches")
            others = follow([*taken[:depth], (taken[depth][0], False)])
            results = [
                _joined(taken[depth][0], *pair) for pair in zip(results, others, strict=True)
            ]
        return results

    try:
        return follow([])
    finally:
        run.forced, run.decided = outer_forced, outer


def _joined(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    """One `where` for two that share a branch, as `if a and b` leaves them."""
    for outer, nested, plain in ((test, then, otherwise), (negate(test), otherwise, then)):
        if nested.op == "where" and nested.args[0].total and plain in nested.args[1:]:
            inner, a, b = nested.args
            inner, rest = (inner, a) if b is plain else (negate(inner), b)
            return where(every(outer, inner), rest, plain)
    return where(test, then, otherwise)


def _one_path(body: Callable[[], list[Expr]], count: int) -> list[Expr]:
    run = current()
    try:
        results = body()
    except (Exception, SystemExit) as error:
        if run.refusal or not _is_deliberate(error):
            refuse(f"on symbols it raised {type(error).__name__}")
        run.caught = ""
        return [UNDEFINED] * count
    if run.refusal or run.caught:
        run.place = run.caught
        refuse("it catches an exception")
    return results


def _is_deliberate(error: BaseException) -> bool:
    """Whether the user's own `raise` rejected the input, which leaves d undefined there."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return (
        last is not None
        and REBOUND in last.tb_frame.f_globals
        and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    )
