"""The values that a map's own code would give on the branches that no probe reached.

In `return float(s[-1]) if is_valid_isbn(s) else counts(s)`, no probe is one. NumPy would broadcast
that single number against the other point's counts, and the triangle inequality would fail. So
whatever the user's code returns or assigns in place of numbers must either have been computed at
some probe, or be seen from the source to have the same shape, as `np.zeros(8)` is.
"""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator
from inspect import getattr_static, isfunction
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from axiomcheck._core.domain import Point
from axiomcheck._trace.effects import is_own, own_functions, reachable, variables
from axiomcheck._trace.rewrite import definition_of
from axiomcheck._trace.sightings import RESULT, Sightings, Size, shape_of
from axiomcheck._trace.state import within

_BRANCHING = (ast.If, ast.IfExp, ast.BoolOp, ast.Try, ast.With, ast.Match, ast.For, ast.While)
_RESIZING = ("append", "extend", "insert", "pop", "remove", "clear")
_FILLED = ("zeros", "ones", "full")
_SIZED = ("range", "arange", "linspace", "eye", "reshape", "resize", "repeat", "tile", "bincount")
_SAME_SHAPE = ("array", "asarray", "tensor", "as_tensor", "from_numpy", "zeros_like", "ones_like")
_SAME_SHAPE_METHODS = ("astype", "copy", "clone", "detach", "numpy", "float", "double")
_ONE_NUMBER = ("len", "float", "int", "ord", "norm")
_ONE_NUMBER_METHODS = ("sum", "mean", "max", "min", "std", "norm", "item")


def first_unreached(root: Any, call: Callable[[Point], Any], points: list[Point]) -> str:
    """The place of a value that `call` computed at none of the points, if its shape may differ."""
    # A cache or numba can answer for a function without running its Python code.
    wrapped = {
        inner.__code__
        for value in reachable(root)
        if type(value).__name__ in ("_lru_cache_wrapper", "CPUDispatcher")
        and isfunction(inner := value.__wrapped__)
    }
    seen = Sightings()
    bodies = [
        _Body(function, code, seen)
        for function in own_functions(root)
        for code in within(function.__code__)
        if code.co_name == "<lambda>" or code.co_name.isidentifier()
    ]
    bodies = [body for body in bodies if body.has_choices]
    for point in points if bodies else ():
        seen.record(call, point)
    for body in bodies:
        if seen.ran(body.code) or body.code in wrapped:
            for line in body.doubts():
                return f"{body.code.co_filename}:{line}"
    return ""


class _Body:
    """The source of one function, read beside what was seen of it."""

    def __init__(self, function: FunctionType, code: CodeType, seen: Sightings) -> None:
        self.code, self._seen, self._scope = code, seen, variables(function)
        self._tree = definition_of(code)
        self._values: dict[str, list[ast.expr]] = {}
        for name, value in _given_values(self._tree) if self._tree else ():
            self._values.setdefault(name, []).append(value)

    @property
    def has_choices(self) -> bool:
        return not self._tree or any(isinstance(p, _BRANCHING) for p in ast.walk(self._tree))

    def doubts(self) -> Iterator[int]:
        """The lines of the values that were never computed, and that may have another shape."""
        ran = self._seen.ran(self.code)
        if not self._tree:  # without the source, every instruction must have run
            yield from (place.lineno for place, done in self._seen.steps(self.code) if not done)
        for part in ast.walk(self._tree) if self._tree else ():
            match part:
                case ast.Call(ast.Attribute(ast.Name(name), method)) if method in _RESIZING:
                    if self._seen.shapes[self.code, name] and not self._was_computed(part):
                        yield part.lineno
        for name, values in self._values.items():
            if not ran:
                arms = [arm for value in values for arm in _arms(value)]
                is_set_once = len(arms) == 1 and name not in self._parameters
                is_array = name == RESULT or name in self._returned
                if is_array and not is_set_once and self._common(arms) is None:
                    yield arms[0].lineno
            elif shapes := self._seen.shapes[self.code, name]:
                # A number that sets a length may change a shape by its value.
                expected = None if name in self._lengths and () in shapes else _sole(shapes)
                for value in values:
                    yield from self._doubts(value, expected)

    @property
    def _parameters(self) -> tuple[str, ...]:
        return self.code.co_varnames[: self.code.co_argcount]

    @property
    def _returned(self) -> set[str]:
        arms = (arm for value in self._values.get(RESULT, ()) for arm in _arms(value))
        return {arm.id for arm in arms if isinstance(arm, ast.Name)}

    @property
    def _lengths(self) -> set[str]:
        """The variables that the code uses for the size of an array or of a part of one."""
        sizes: list[ast.AST] = []
        for part in ast.walk(self._tree) if self._tree else ():
            match part:
                # A slice of a variable that holds no numbers, such as the text itself, is no array.
                case ast.Subscript(owner, index) if self._shape(owner) or not _last_name(owner):
                    sizes += [p for p in ast.walk(index) if isinstance(p, ast.Slice)]
                case ast.Call(callee, [size, *_]) if _last_name(callee) in _FILLED:
                    sizes.append(size)
                case ast.Call(callee, given, options) if _last_name(callee) in _SIZED:
                    sizes += [*given, *options]
                case ast.BinOp(ast.List(), ast.Mult(), times):
                    sizes.append(times)
        return {p.id for size in sizes for p in ast.walk(size) if isinstance(p, ast.Name)}

    def _doubts(self, value: ast.expr, expected: Size | None) -> Iterator[int]:
        for arm in _arms(value):
            if isinstance(arm, ast.Constant) and arm.value is None:
                continue  # the distance raises, since it may not test for None
            if not self._was_computed(arm):
                if expected is None or self._shape(arm) != expected:
                    yield arm.lineno
            elif isinstance(arm, ast.BinOp):
                for side in arm.left, arm.right:
                    yield from self._doubts(side, self._shape(side))
            elif inner := self._converted(arm):
                yield from self._doubts(inner, expected)
            elif self._shape(arm) is None:
                # A choice among its parts, such as the end of a slice, may decide its shape.
                choices = (part for part in ast.walk(arm) if isinstance(part, ast.IfExp))
                options = (option for choice in choices for option in _arms(choice))
                yield from (o.lineno for o in options if not self._was_computed(o))

    def _was_computed(self, e: ast.expr) -> bool:
        """An expression's last instruction is the one that gives its value."""
        start, end = (e.lineno, e.col_offset), (e.end_lineno, e.end_col_offset)
        inside = [
            done
            for at, done in self._seen.steps(self.code)
            if start <= (at.lineno, at.col_offset) and (at.end_lineno, at.end_col_offset) <= end
        ]
        return bool(inside) and inside[-1]

    def _common(self, values: Iterable[ast.expr]) -> Size | None:
        return _sole({self._shape(value) for value in values})

    def _shape(self, e: ast.expr) -> Size | None:
        """The shape that the source shows an expression to have, if it does."""
        if inner := self._converted(e):
            return self._shape(inner)
        match e:
            case ast.IfExp() | ast.BoolOp():
                return self._common(_arms(e))
            case ast.Name(name) if self._is_local(name):
                return _sole(self._seen.shapes[self.code, name])
            case ast.List(parts) | ast.Tuple(parts):
                row = self._common(parts)
                return None if row is None else (len(parts), *row)
            case ast.UnaryOp(ast.USub(), operand):
                return self._shape(operand)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow(), right):
                if self._may_be_list(left) or self._may_be_list(right):
                    return None
                return _sole({self._shape(left), self._shape(right)} - {()} or {()})
            case ast.Call(callee, [size, *rest]) if self._library_name(callee) in _FILLED:
                # PyTorch takes each length as an argument of its own.
                if len(rest) > (self._library_name(callee) == "full"):
                    return None
                parts = size.elts if isinstance(size, ast.Tuple) else [size]
                lengths = tuple(map(self._constant, parts))
                return lengths if all(type(n) is int for n in lengths) else None
            case ast.Call(callee, [_], []) if self._library_name(callee) in _ONE_NUMBER:
                return ()
            case ast.Call(ast.Attribute(owner, method), [], []) if method in _ONE_NUMBER_METHODS:
                return None if self._shape(owner) is None else ()
            case ast.Call(ast.Attribute(_, "count")):
                return ()
        return shape_of(self._constant(e))

    def _may_be_list(self, e: ast.expr) -> bool:
        return any(
            isinstance(arm, ast.List | ast.Tuple)
            or isinstance(self._constant(arm), list | tuple)
            or (isinstance(arm, ast.Name) and (self.code, arm.id) in self._seen.lists)
            or (isinstance(arm, ast.Call) and getattr(arm.func, "attr", "") == "copy")
            for arm in _arms(e)
        )

    def _converted(self, e: ast.expr) -> ast.expr | None:
        """The argument of a call that keeps the shape of its argument."""
        match e:
            case ast.Call(callee, [first, *_], options) if all(o.arg == "dtype" for o in options):
                name, is_ufunc = (
                    self._library_name(callee),
                    type(self._constant(callee)) is np.ufunc,
                )
                if name in _SAME_SHAPE or (is_ufunc and len(e.args) == 1):
                    return first
        match e:
            case ast.Call(ast.Attribute(owner, method)) if method in _SAME_SHAPE_METHODS:
                return owner
        return None

    def _library_name(self, callee: ast.expr) -> str:
        function = self._constant(callee)
        is_users = isfunction(function) and is_own(function.__code__.co_filename)
        return "" if is_users else getattr(function, "__name__", "")

    def _is_local(self, name: str) -> bool:
        return name in (*self.code.co_varnames, *self.code.co_cellvars)

    def _constant(self, e: ast.expr) -> Any:
        """The value of a literal, a global or an attribute of either or of `self`; or None."""
        match e:
            case ast.Constant(value):
                return value
            case ast.Name("self"):
                return self._seen.owners.get(self.code)
            case ast.Name(name) if not self._is_local(name):
                return self._scope[name] if name in self._scope else vars(builtins).get(name)
            case ast.Attribute(owner, name):
                return getattr_static(self._constant(owner), name, None)
        return None


def _last_name(e: ast.expr) -> str:
    return str(getattr(e, "attr", "") or getattr(e, "id", ""))


def _sole(shapes: Iterable[Size | None]) -> Size | None:
    first, *others = [*shapes] or [None]
    return None if others else first


def _arms(e: ast.expr) -> list[ast.expr]:
    """The expressions among which a conditional expression, `and` or `or` chooses."""
    match e:
        case ast.IfExp(_, body, orelse):
            return [*_arms(body), *_arms(orelse)]
        case ast.BoolOp(_, values):
            return [arm for value in values for arm in _arms(value)]
    return [e]


def _given_values(parent: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Each value that a function returns or assigns, with the name that gets it."""
    if isinstance(parent, ast.Lambda):
        yield RESULT, parent.body
    for part in ast.iter_child_nodes(parent):
        match part:
            case ast.FunctionDef() | ast.Lambda():
                continue
            case ast.Return(ast.expr() as value):
                yield RESULT, value
            case ast.Assign(targets, value):
                names = (name for target in targets for name in ast.walk(target))
                for name in names:
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                        yield name.id, value
            case ast.AnnAssign(ast.Name(target), _, ast.expr() as value):
                yield target, value
        yield from _given_values(part)
