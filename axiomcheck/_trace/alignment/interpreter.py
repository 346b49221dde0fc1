"""From the objects of the real program to those of translated code."""

import functools
import gc
import math
import sys
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from axiomcheck._core.params import Params
from axiomcheck._trace.alignment import library
from axiomcheck._trace.alignment.machine import Machine
from axiomcheck._trace.alignment.operations import Builtin, Module
from axiomcheck._trace.alignment.syntax import Translation
from axiomcheck._trace.alignment.values import NUMBERS, UNKNOWN, Unrecognised

_MODULES = {module.__name__: module for module in (np, math, functools, sys)}
_CACHE = type(functools.cache(len))


class Interpreter:
    """One run of a function on a machine of its own."""

    def __init__(self, machine: Machine, translation: Callable[[CodeType], Translation]) -> None:
        self._machine, self._translation = machine, translation
        self._admitted: dict[int, tuple[Any, Any]] = {}

    def run(self, function: Any, words: list[Any], params: Params) -> Any:
        options = dict(params)
        if type(function) is functools.partial and not function.args:
            function, options = function.func, function.keywords | options
        options = {name: self._admit(value) for name, value in options.items()}
        # The outermost call is no memo's, since it is the one that makes the memos.
        admitted = self._function(function) if type(function) is FunctionType else None
        return (admitted or self._admit(function))(*words, **options)

    def _imported(self, name: str) -> Any:
        return self._admit(_MODULES[name])

    def _admit(self, value: Any) -> Any:
        """An object of the real program, as translated code sees it. None can be changed."""
        if value is None or type(value) in NUMBERS or type(value) is str:
            return value
        if id(value) not in self._admitted:
            self._admitted[id(value)] = value, self._translated(value)
        return self._admitted[id(value)][1]

    def _translated(self, value: Any) -> Any:
        if builtin := library.builtin(self._machine, value):
            return builtin
        if type(value) is ModuleType and value in _MODULES.values():
            return Module(lambda name: self._admit(vars(value)[name]))
        if type(value) is tuple:
            return tuple(map(self._admit, value))
        if type(value) is _CACHE:
            # `functools.wraps` can point `__wrapped__` at a function that the cache does not call.
            real = value.__wrapped__
            is_called = type(real) is FunctionType and id(real) in map(id, gc.get_referents(value))
            return self._machine.cached(self._function(real, value)) if is_called else UNKNOWN
        if type(value) is FunctionType:
            return self._machine.defined(self._function(value))
        return UNKNOWN

    def _function(self, real: Any, cache: Any = None) -> Any:
        code, scope = real.__code__, real.__globals__
        cells = dict(zip(code.co_freevars, real.__closure__ or (), strict=True))

        @functools.cache
        def outer(name: str) -> Any:
            if name in cells:
                value = cells[name].cell_contents
            else:
                value = scope[name] if name in scope else real.__builtins__[name]
            admitted = self._admit(value)
            # A cache that outlives the run may hold results from when this name had another value.
            if cache and value is not cache and type(admitted) not in (Builtin, Module):
                raise Unrecognised
            return admitted

        function = self._translation(code)(self._machine, outer, self._imported)
        function.__defaults__ = self._admit(real.__defaults__)
        named = real.__kwdefaults__ or {}
        function.__kwdefaults__ = {name: self._admit(value) for name, value in named.items()}
        return function
