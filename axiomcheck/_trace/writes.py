"""Finding where the user's own code changes something that outlives the call, on any branch."""

import dis
import random
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from axiomcheck._trace.bytecode import instructions
from axiomcheck._trace.effects import GENERATORS, is_own, is_stateful, own_functions
from axiomcheck._trace.state import within

_STORES = frozenset({"STORE_ATTR", "STORE_SUBSCR", "DELETE_ATTR", "DELETE_SUBSCR"})
# Calls whose result is dropped, and that still change no later value.
_HARMLESS_METHODS = frozenset({"eval", "debug", "info", "warning", "warn"})
# Those that change their object although their result is used.
_CHANGING_METHODS = frozenset({"pop", "popleft", "popitem", "setdefault", "fit", "partial_fit"})
_MUTABLE = (list, dict, set, np.ndarray)
# These may return an object that exists already, or a view of it.
_ALIASING = frozenset({"get", "getattr", "asarray", "ravel", "reshape", "squeeze", "view"})
_NEED_A_SEED = frozenset({"default_rng", "RandomState", "Random", "SystemRandom"})


def first_write(root: Any, in_map: bool = False) -> str:
    """The file and line of the first such change, or else the empty string.

    Inside a map nothing is traced, so a function's arguments may be stored objects too.
    """
    for function in own_functions(root):
        for code in within(function.__code__):
            if line := next(_Writes(function, code, in_map).lines(), None):
                return f"{code.co_filename}:{line}"
    return ""


class _Writes:
    """Reads the bytecode of a function, or of one nested in it, since its source may be gone."""

    def __init__(self, function: FunctionType, code: CodeType, in_map: bool) -> None:
        self.code, self.in_map, outer = code, in_map, function.__code__
        self.scope, self.nonlocals = function.__globals__, outer.co_freevars
        self.steps = instructions(code)
        self.callers = {function}  # so that the reading of a recursive function ends
        # The local names of objects that outlive the call.
        self.shared = set(outer.co_freevars)
        if outer.co_name not in ("__init__", "__post_init__"):
            self.shared |= {"self", "cls"}
            if in_map:
                self.shared.update(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
        names = reversed(outer.co_varnames[: outer.co_argcount])
        defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
        defaults |= function.__kwdefaults__ or {}
        self.shared |= {name for name, value in defaults.items() if type(value) in _MUTABLE}

    def lines(self) -> Iterator[int]:
        for k, step in enumerate(self.steps):
            if step.opname == "STORE_FAST" and self._takes_a_shared_object(k):
                self.shared.add(step.argval)
            elif self._writes(k):
                yield step.positions.lineno

    def _writes(self, k: int) -> bool:
        step = self.steps[k]
        if step.opname in ("STORE_GLOBAL", "STORE_DEREF"):
            return step.opname == "STORE_GLOBAL" or step.argval in self.nonlocals
        in_place = self.in_map and step.opname == "BINARY_OP" and step.argrepr.endswith("=")
        if in_place or step.opname in _STORES:
            return any(map(self._is_shared, self._loads(k)[:1]))
        if step.opname == "LOAD_GLOBAL":
            return is_stateful(self.scope.get(step.argval))
        if step.opname == "KW_NAMES":
            return self._is_out_shared(k, self.code.co_consts[step.arg])
        if step.opname == "LOAD_CONST" and self.steps[k + 1].opname == "CALL_KW":
            return self._is_out_shared(k, step.argval)
        return step.opname.startswith("CALL") and (self._call_writes(k) or self._is_unseeded(k))

    def _is_out_shared(self, k: int, keywords: tuple[str, ...]) -> bool:
        """Whether the call whose keywords step k lists is given a shared array as `out`."""
        if "out" not in keywords:
            return False
        later, end = keywords[::-1].index("out"), k - 1
        while later > 0:  # step back over the arguments that follow it
            later -= dis.stack_effect(self.steps[end].opcode, self.steps[end].arg)
            end -= 1
        return self._names_a_shared_object(end)

    def _is_unseeded(self, k: int) -> bool:
        return self.steps[k].arg == 0 and any(s.argval in _NEED_A_SEED for s in self._loads(k)[-1:])

    def _call_writes(self, k: int) -> bool:
        loads = self._loads(k)
        if not loads or not self._is_shared(loads[0]):
            return False
        first, *names = (load.argval for load in loads)
        dropped = self.steps[k + 1].opname == "POP_TOP" and first != "print"
        if names and self.scope.get(first) is not np:  # a method of a shared object
            changes = names[-1] in _CHANGING_METHODS or self.scope.get(first) is random
            return changes or (dropped and names[-1] not in _HARMLESS_METHODS)
        if names[:1] == ["random"]:  # NumPy's global generator
            called = getattr(np.random, str(names[-1]), None)
            return isinstance(getattr(called, "__self__", None), GENERATORS) and len(names) == 2
        # A function whose result is dropped was called for what it does to its arguments.
        arguments = self.steps[self.steps.index(loads[0]) + 1 : k]
        named = (self.scope.get(s.argval) for s in arguments if s.opname == "LOAD_GLOBAL")
        return dropped and any(type(value) in _MUTABLE for value in named)

    def _loads(self, k: int) -> list[Any]:
        """The loads of `a` and `b` for a step that ends `a.b[c]` or `a.b(c)`. All start at `a`."""

        def start(step: Any) -> tuple[int, int]:
            return step.positions.lineno, step.positions.col_offset

        begin = start(self.steps[k])
        if None in begin:  # the second of two fused loads, which leads no expression
            return [s for s in self.steps[k : k + 1] if "LOAD" in s.opname]
        return [s for s in self.steps[: k + 1] if start(s) == begin and "LOAD" in s.opname]

    def _is_shared(self, load: Any) -> bool:
        is_local = load.opname.startswith(("LOAD_FAST", "LOAD_DEREF"))
        return load.opname == "LOAD_GLOBAL" or (is_local and load.argval in self.shared)

    def _returns_a_shared_object(self, callee: FunctionType) -> bool:
        inner = _Writes(callee, callee.__code__, in_map=True)
        inner.callers |= self.callers
        list(inner.lines())  # this finds its local names for shared objects
        returns = (k for k, step in enumerate(inner.steps) if step.opname == "RETURN_VALUE")
        return any(map(inner._takes_a_shared_object, returns))

    def _takes_a_shared_object(self, k: int) -> bool:
        """Whether step k stores or returns one. Either side of a conditional may lead to it."""
        jumps = (j for j, s in enumerate(self.steps) if s.opcode in dis.hasjrel)
        ends = [k, *(j for j in jumps if self.steps[j].argval == self.steps[k].offset)]
        return any(self._names_a_shared_object(end - 1) for end in ends)

    def _names_a_shared_object(self, k: int) -> bool:
        """Whether this step ends `a`, `a.b`, `a[c]` or `a.get(c)` for a shared `a`."""
        if self.in_map and self.steps[k].opname.startswith("CALL") and (loads := self._loads(k)):
            callee = self.scope.get(loads[0].argval) if len(loads) == 1 else None
            if hasattr(type(callee), "cache_info"):
                return True  # `functools.cache` hands out the object that it keeps
            if isinstance(callee, FunctionType) and is_own(callee.__code__.co_filename):
                return callee in self.callers or self._returns_a_shared_object(callee)
            return self._is_shared(loads[0]) and loads[-1].argval in _ALIASING
        if not self.steps[k].opname.startswith(("LOAD", "BINARY_SUBSCR")):
            return False
        return any(map(self._is_shared, self._loads(k)[:1]))
