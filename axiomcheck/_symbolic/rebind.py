"""A copy of a function in which `math`, `len`, `float` and the like accept symbols."""

import dis
from collections.abc import Iterator
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from axiomcheck._symbolic import loops
from axiomcheck._symbolic.paths import REBOUND, is_trusted, refuse
from axiomcheck._symbolic.rewrite import with_generic_loops
from axiomcheck._symbolic.stand_ins import BUILTINS, stand_in
from axiomcheck._symbolic.traced import Index

_UNREPEATABLE = frozenset({"random", "numpy.random", "secrets", "time", "datetime"})
_LOOP_SUPPORT = {
    "_traced_generic": loops.generic,
    "_traced_comprehend": loops.comprehend,
    "_traced_accumulate": loops.accumulate,
    "_traced_gone": Index(),  # what a loop leaves in its own variables; any use is refused
}


class Rebinder:
    """Turns a value into the one that traced code sees in its place. Originals are untouched."""

    def __init__(self) -> None:
        self.copies: dict[FunctionType, FunctionType] = {}

    def __call__(self, value: Any) -> Any:
        if replacement := stand_in(value):
            return replacement
        if isinstance(value, ModuleType):
            return _Module(value, self)
        if isinstance(value, partial):
            return partial(self(value.func), *value.args, **value.keywords)
        if isinstance(value, MethodType):
            return MethodType(self(value.__func__), value.__self__)
        if isinstance(value, FunctionType) and not is_trusted(value.__globals__.get("__name__")):
            return self.copies.get(value) or self._copy(value)
        return value

    def _copy(self, function: FunctionType) -> FunctionType:
        code = function.__code__
        if any(dis.opmap["GET_ITER"] in c.co_code[::2] for c in _within(code)):
            code = with_generic_loops(code)
        importer = {"__import__": lambda *args: self(__import__(*args))}
        scope = _Globals(function.__globals__, self)
        scope.update(_LOOP_SUPPORT, __builtins__=BUILTINS | importer, **{REBOUND: True})
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(code, scope, function.__name__, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        self.copies[function] = copy
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            if original != CellType():
                cell.cell_contents = self(original.cell_contents)
        return copy


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)


class _Globals(dict[str, Any]):
    """A function's globals, each rebound when it is first read."""

    def __init__(self, originals: dict[str, Any], rebind: Rebinder) -> None:
        super().__init__({k: originals[k] for k in ("__name__", "__package__") if k in originals})
        self.originals, self.rebind = originals, rebind

    def __missing__(self, name: str) -> Any:
        self[name] = self.rebind(self.originals[name])
        return self[name]


class _Module:
    def __init__(self, module: ModuleType, rebind: Rebinder) -> None:
        self.__module, self.__rebind = module, rebind

    def __getattr__(self, name: str) -> Any:
        if self.__module.__name__ in _UNREPEATABLE:
            refuse(f"it uses {self.__module.__name__}")
        return self.__rebind(getattr(self.__module, name))
