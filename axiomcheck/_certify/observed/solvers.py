"""Whether a call goes through an iterative solver, whose answers are right only to a tolerance."""

import ast
import dis
import sys
from collections import ChainMap
from collections.abc import Mapping
from functools import lru_cache
from inspect import getattr_static
from types import CodeType, FrameType
from typing import Any

from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._core.domain import Point
from axiomcheck._core.params import Params
from axiomcheck._trace.rewrite import definition_of
from axiomcheck._trace.watch import is_library

# Only code written in Python is seen, which leaves out the exact `linear_sum_assignment`.
SOLVERS = ("scipy.integrate", "scipy.optimize")
# A larger number that ends a loop is part of what the function means, and no tolerance.
LOOSEST_TOLERANCE = 1e-3


def calls_a_solver(under_test: FunctionUnderTest, x: Point, y: Point, params: Params) -> bool:
    """That is one of SciPy's, or any code that has a loop which ends at a tolerance."""
    found: list[bool] = []

    def note(frame: FrameType, event: str, argument: Any) -> None:
        if event == "return" and not any(found):
            in_scipy = str(frame.f_globals.get("__name__")).startswith(SOLVERS)
            found.append(in_scipy or _stops_at_a_tolerance(frame))

    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        under_test(x, y, params)
    finally:
        # Python 3.11 reports a running cProfile as an object that cannot be put back.
        sys.setprofile(profiler if callable(profiler) else None)
    return any(found)


def _stops_at_a_tolerance(frame: FrameType) -> bool:
    parts = _parts_of_stopping_tests(frame.f_code)
    values = (_value(part, ChainMap(dict(frame.f_locals), frame.f_globals)) for part in parts)
    return any(type(value) is float and 0 < value <= LOOSEST_TOLERANCE for value in values)


@lru_cache(maxsize=1024)
def _parts_of_stopping_tests(code: CodeType) -> list[ast.AST]:
    """All the syntax in the tests that end the loops of a function."""
    has_loop = any("BACKWARD" in step.opname for step in dis.get_instructions(code))
    tree = definition_of(code) if has_loop and not is_library(code.co_filename) else None
    loops = [p for p in ast.walk(tree) if isinstance(p, ast.For | ast.While)] if tree else []
    tests = [loop.test for loop in loops if isinstance(loop, ast.While)]
    for part in (part for loop in loops for part in ast.walk(loop)):
        if isinstance(part, ast.If) and isinstance(part.body[-1], ast.Break | ast.Return):
            tests.append(part.test)
    return [part for test in tests for part in ast.walk(test)]


def _value(e: ast.AST, variables: Mapping[str, Any]) -> Any:
    match e:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return variables.get(name)
        case ast.Attribute(owner, name):
            return getattr_static(_value(owner, variables), name, None)
    return None
