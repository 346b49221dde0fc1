"""A copy of a function in which `math`, `len`, `float` and the like accept symbols."""

import builtins
import dis
import gc
import sys
from collections import deque
from copy import copy as shallow_copy
from functools import partial
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from axiomcheck._trace import iterables, loops
from axiomcheck._trace.classes import Classes
from axiomcheck._trace.maps import identity
from axiomcheck._trace.overrides.lookup import BUILTINS, override_for
from axiomcheck._trace.overrides.numba import as_declared
from axiomcheck._trace.overrides.override import Override
from axiomcheck._trace.overrides.python import same_object
from axiomcheck._trace.overrides.pytorch import is_tensor
from axiomcheck._trace.paths import REBOUND, Proxy, current, is_deliberate, refuse, unwatched
from axiomcheck._trace.rewrite import rewritten
from axiomcheck._trace.state import within
from axiomcheck._trace.traced import TracedIndex
from axiomcheck._trace.watch import IDENTITY_TESTS, is_library, is_library_module, is_ours

_RANDOM, _CLOCKS = ("random.", "numpy.random.", "secrets."), ("time.", "datetime.")
_REWRITTEN = frozenset({dis.opmap["GET_ITER"], dis.opmap["IS_OP"]})
_CONTAINERS = (list, dict, set, deque)
_MAY_MAP = ("len", "sorted", "float", "int", "sum", "max", "min", "ord")
DEEPEST_COPY = 3  # objects within objects
_SUPPORT = {
    "_traced_generic": iterables.generic,
    "_traced_comprehend": iterables.comprehend,
    "_traced_generate": iterables.generate,
    "_traced_accumulate": loops.accumulate,
    "_traced_is": same_object,
    "_traced_gone": TracedIndex(),  # what a loop leaves in its own variables; any use is refused
}


class Rebinder:
    """Turns a value into the one that traced code sees in its place.

    What can hold state is copied, so that no symbol is left behind in the user's own objects.
    """

    def __init__(self) -> None:
        self.copies: dict[FunctionType, FunctionType] = {}
        self.copied_objects: dict[int, Any] = {}
        self._classes = Classes(self)
        self._as_made: list[tuple[Any, list[Any]]] = []  # each container's copy, and its contents

    def is_changed(self) -> bool:
        """Whether traced code wrote to a copy, which a call of the real code would not see."""
        if any(copy.__globals__.is_changed() for copy in self.copies.values()):  # type: ignore[attr-defined]
            return True
        return any(
            list(map(id, gc.get_referents(duplicate))) != list(map(id, contents))
            for duplicate, contents in self._as_made
        )

    def _remember(self, container: Any) -> None:
        self._as_made.append((container, gc.get_referents(container)))

    def __call__(self, value: Any, depth: int = 0) -> Any:
        opened = self._opened(value, depth)
        with unwatched():
            self._classes.admit(opened)
        closable = callable(value) and (not isinstance(value, type) or isinstance(opened, Override))
        if closable and current().maps and not isinstance(opened, Proxy | _Unrepeatable):
            return _Closable(value, opened)
        return opened

    @unwatched()
    def _opened(self, value: Any, depth: int) -> Any:
        if replacement := override_for(value):
            return replacement
        home = f"{_home(value)}."
        if home.startswith(_RANDOM + _CLOCKS) and is_library_module(_home(value)):
            return _Unrepeatable("random numbers" if home.startswith(_RANDOM) else "dates or times")
        if isinstance(value, ModuleType):
            return self._module(value)
        if type(value) is tuple:
            return tuple(self(part) if isinstance(part, ModuleType) else part for part in value)
        if isinstance(value, partial):
            return partial(self(value.func), *value.args, **value.keywords)
        if isinstance(value, MethodType):
            return MethodType(self._opened(value.__func__, 0), self(value.__self__, depth))
        if _home(value).startswith("numba.") and hasattr(value, "py_func"):
            return as_declared(value, self._opened(value.py_func, depth))
        if isinstance(value, FunctionType):
            # scikit-learn's check of the types of arguments only ever raises.
            value = value.__wrapped__ if _checks_parameters(value) else value  # type: ignore[attr-defined]
            # A library's decorator holds the user's function in its closure.
            file = value.__code__.co_filename
            plain = is_ours(file) or (is_library(file) and not value.__closure__)
            return value if plain else self.copies.get(value) or self._copy(value)
        if isinstance(value, type):
            return self._class(value)
        if is_tensor(value) or not _holds_state(value):
            return value
        if _is_network(value) or (current().maps and not isinstance(value, _CONTAINERS)):
            return _Object(value, self)
        return self._copy_object(value, depth) if depth < DEEPEST_COPY else value

    def _class(self, real: type) -> type:
        """A map is called for real, on real objects, so then no class is copied."""
        return real if current().maps else self._classes.copy(real)

    def _module(self, real: ModuleType) -> ModuleType:
        if id(real) not in self.copied_objects:
            duplicate = self.copied_objects[id(real)] = ModuleType(real.__name__)
            vars(duplicate)["__getattr__"] = lambda name: self(unwatched()(getattr)(real, name))
            self._remember(vars(duplicate))
        return self.copied_objects[id(real)]  # type: ignore[no-any-return]

    def _copy_object(self, value: Any, depth: int) -> Any:
        if id(value) not in self.copied_objects:
            duplicate = self.copied_objects[id(value)] = shallow_copy(value)
            if hasattr(duplicate, "__dict__") and vars(duplicate) is not vars(value):
                if (copy := self._class(type(value))) is not type(value):
                    object.__setattr__(duplicate, "__class__", copy)
                vars(duplicate).update({k: self(v, depth + 1) for k, v in vars(duplicate).items()})
                self._remember(vars(duplicate))
            self._remember(duplicate)
        return self.copied_objects[id(value)]

    def _copy(self, function: FunctionType) -> FunctionType:
        code = function.__code__
        # Only a map's value could be None in the place of a symbol.
        steps = _REWRITTEN | IDENTITY_TESTS if current().maps else _REWRITTEN
        if any(steps.intersection(c.co_code[::2]) for c in within(code)):
            code = rewritten(code)
        importer = {"__import__": lambda *args: self(__import__(*args))}
        scope = _Globals(function.__globals__, self)
        closable = {name: self(vars(builtins)[name]) for name in _MAY_MAP if current().maps}
        scope.update(_SUPPORT, __builtins__=BUILTINS | closable | importer, **{REBOUND: True})
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = self.copies[function] = FunctionType(code, scope, function.__name__, None, cells)
        copy.__defaults__ = tuple(map(self, function.__defaults__ or ()))
        copy.__kwdefaults__ = {k: self(v) for k, v in (function.__kwdefaults__ or {}).items()}
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            if original != CellType():
                cell.cell_contents = self(original.cell_contents)
                self._remember(cell)
        return copy


def _home(value: Any) -> str:
    """The module that this is, or that it or its owner comes from."""
    if isinstance(value, BuiltinFunctionType | MethodType):
        return _home(value.__self__)
    return value.__name__ if isinstance(value, ModuleType) else type(value).__module__


def _holds_state(value: Any) -> bool:
    is_own = not isinstance(value, type) and not is_library_module(type(value).__module__)
    return isinstance(value, (*_CONTAINERS, SimpleNamespace)) or (
        is_own and type(value).__dictoffset__ != 0
    )


def _checks_parameters(function: FunctionType) -> bool:
    checks = sys.modules.get("sklearn.utils._param_validation")
    return (
        checks is not None
        and function.__globals__ is vars(checks)
        and hasattr(function, "__wrapped__")
    )


def _is_network(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


class _Closable(Override):
    """A function that is traced through if possible, and else left uninterpreted ("closed").

    Only a call that depends on a single point can be left uninterpreted.
    """

    def __init__(self, real: Any, opened: Any, closed: bool = False) -> None:
        self.real, self.opened, self.closed = real, opened, closed

    def __call__(self, *args: Any, **options: Any) -> Any:
        run = current(None)  # a thread that the code starts has none
        if not run or not run.maps or run.maps.sole_symbol([*args, *options.values()]) is None:
            return self.opened(*args, **options)
        if self.closed or identity(self.real) in run.maps.closed:
            return run.maps.call(self.real, *args, **options)
        failed = True
        try:
            result = self.opened(*args, **options)
            failed = bool(run.refusal or run.caught or run.formatted)
            return result
        except Exception as error:
            failed = bool(run.refusal) or not is_deliberate(error)
            raise
        finally:
            if failed:  # an outer call ends later, so the outermost one is recorded
                run.maps.next_to_close = identity(self.real)


class _Object(Proxy):
    def __init__(self, real: Any, rebind: Rebinder) -> None:
        vars(self).update(real=real, _rebind=rebind)

    def __getattr__(self, name: str) -> Any:
        with unwatched():
            value = getattr(self.real, name)
        return self._rebind(value)

    def __call__(self, *args: Any, **options: Any) -> Any:
        real, network = self.real, _is_network(self.real)
        layered = network and bool(real._modules or real._parameters)
        if layered and len(args) == 1 and not current().maps:
            # Its weights are better left uninterpreted than written out.
            refuse("it calls a network")

        def opened(*args: Any, **options: Any) -> Any:
            if network and (real._forward_hooks or real._forward_pre_hooks):
                refuse("its network has hooks")
            method = real.forward if network else real.__call__
            return self._rebind._opened(method, 0)(*args, **options)

        return _Closable(real, opened, layered)(*args, **options)

    def _refuse(self, *_: Any) -> Any:
        refuse("it changes or compares an object")

    __setattr__ = __bool__ = __eq__ = __ne__ = __hash__ = __iter__ = _refuse


class _Unrepeatable:
    def __init__(self, what: str) -> None:
        self._what = what

    def __call__(self, *_: Any, **__: Any) -> Any:
        refuse(f"it uses {self._what}")

    __getattr__ = __call__


class _Globals(dict[str, Any]):
    """A function's globals, each rebound when it is first read."""

    def __init__(self, originals: dict[str, Any], rebind: Rebinder) -> None:
        super().__init__({k: originals[k] for k in ("__name__", "__package__") if k in originals})
        self.originals, self.rebind = originals, rebind
        self._read: dict[str, Any] = {}

    def is_changed(self) -> bool:
        written = (name for name in self if name in self.originals and not name.startswith("__"))
        return any(name not in self._read or self[name] is not self._read[name] for name in written)

    def __missing__(self, name: str) -> Any:
        self[name] = self._read[name] = self.rebind(self.originals[name])
        return self[name]
