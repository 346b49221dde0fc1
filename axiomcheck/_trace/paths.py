"""Running a function on symbols: following every branch, and recording a refusal."""

import dis
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from axiomcheck._core.shape import Shape
from axiomcheck._formula.expr import UNDEFINED, Expr, every, negate, where

MOST_PATHS = 128
MOST_NODES = 30_000
REBOUND = "__traced__"  # marks the globals of a function whose builtins are our overrides
ARRAY_LIBRARIES = ("numpy", "scipy", "sklearn", "torch")


class Untraceable(Exception):
    """The function has no formula that we can read. The message names the line."""


@dataclass
class Run:
    """The state of one trace."""

    shape: Shape
    disclosures: dict[str, None] = field(default_factory=dict)  # how the code was idealised
    reinterpreted: dict[Expr, float] = field(default_factory=dict)  # floats not taken literally
    constants: dict[float, None] = field(default_factory=dict)  # the magnitudes of those seen
    handles_errors: bool = False  # the code has an `except`, or may answer with infinity
    catches: str = ""  # where code that is not an array library's can swallow an error
    skips_nan: set[Expr] = field(default_factory=set)  # extremes taken by Python's min and max
    takes_one_length: bool = False  # the code asks for the length of F(x) or of F(y)
    single: bool = False  # something was in float32
    # Kept as well as raised, since a bare `except` in the user's code swallows the error.
    refusal: str = ""
    caught: str = ""  # where an exception passed through the user's code on this path
    formatted: str = ""  # where a symbol was made into text on this path
    place: str = ""
    lines: int = 0
    paths: int = 0
    nodes: int = 0
    in_loop: bool = False
    rebind: Any = None  # what turns a real value into the one that traced code sees
    maps: Any = None  # the `ArrayMaps` of a trace that may leave calls uninterpreted
    forced: list[bool] = field(default_factory=list)
    decided: dict[Expr, bool] = field(default_factory=dict)


class Symbol:
    """The base class of symbolic values. Code that could tell one from a number is refused."""

    @property
    def is_sampled(self) -> bool:
        """Whether it comes from a map whose values were seen only on a sample."""
        return False

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` and `singledispatch` read this, and the real value has another class."""
        asker = sys._getframe(1)
        if asker.f_trace and _RUN.get(None):
            refuse("it asks for the type of a value")
        return type(self)

    def __hash__(self) -> int:
        refuse("it looks a value up")

    def __repr__(self, *_: Any) -> str:
        """Text is harmless only in the message of an error, which ends the path."""
        if run := _RUN.get(None):
            run.formatted = run.formatted or run.place
        return "<symbol>"

    __format__ = __repr__


class Proxy(Symbol):
    """A read-only view of a user's object. Its attributes are rebound as they are read."""

    real: Any


class Replacement:
    """What traced code calls in the place of a function."""

    opened: Any = None  # the code that it runs, if that is not ours


_RUN: ContextVar[Run] = ContextVar("run")
current = _RUN.get


@contextmanager
def running(shape: Shape, watch: Callable[..., Any], maps: Any) -> Iterator[Run]:
    run = Run(shape, maps=maps)
    token, debugger = _RUN.set(run), sys.gettrace()
    sys.settrace(watch)
    try:
        yield run
    finally:
        sys.settrace(debugger)
        _RUN.reset(token)


@contextmanager
def unwatched() -> Iterator[None]:
    """Suspends the watch, for a call on real values in the middle of a trace."""
    watch = sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(watch)


def in_array_library(file: str) -> bool:
    """Whether this code inspects arrays only to convert or reject them, and never to fall back."""
    homes = (getattr(sys.modules.get(name), "__path__", ()) for name in ARRAY_LIBRARIES)
    return any(file.startswith(folder + os.sep) for home in homes for folder in home)


def refuse(why: str) -> NoReturn:
    run = _RUN.get(None)
    if run is None:
        raise Untraceable(why)
    if not run.refusal:
        file, _, number = _users_place(run.place).rpartition(":")
        line = linecache.getline(file, int(number or 0)).strip()
        run.refusal = why
        if line:
            run.refusal += f", at {Path(file).name}:{number}: {line}"
    raise Untraceable(run.refusal)


def _users_place(place: str) -> str:
    """For a place within an array library, the user's line that called it, if there is one."""
    frames = (frame for frame, _ in traceback.walk_stack(None) if REBOUND in frame.f_globals)
    places = [place, *(f"{frame.f_code.co_filename}:{frame.f_lineno}" for frame in frames)]
    own = (found for found in places if not (in_array_library(found) or found.startswith("<")))
    return next(own, place)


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
    """Joins two paths. Nested tests with a branch in common, as in `if a and b`, become one."""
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
        if run.refusal or not is_deliberate(error):
            refuse(f"on symbols it raised {type(error).__name__}")
        run.caught = run.formatted = ""
        return [UNDEFINED] * count
    if run.refusal or run.caught:
        run.place = run.caught
        refuse("it catches an exception")
    if run.formatted:
        run.place = run.formatted
        refuse("it formats a value as text")
    return results


def is_deliberate(error: BaseException) -> bool:
    """Whether the user's own `raise` rejected the input, which leaves d undefined there."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return (
        last is not None
        and REBOUND in last.tb_frame.f_globals
        and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    )
