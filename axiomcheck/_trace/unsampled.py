"""What the user's code in a map may do on the branches that the sample did not take.

The sample shows that the code which it ran keeps no state and gives a plain array. It shows nothing
of a branch such as `if len(text) > 512`. So a name that only such a branch uses must be known to
be harmless: plain data, more of the user's own code, or one of the functions listed here. These
are deterministic, and give neither a narrow number type nor an array with its own arithmetic.
"""

import builtins
import dis
import logging
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import isfunction
from itertools import takewhile
from numbers import Real
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from axiomcheck._trace.effects import is_own, is_stateful, own_functions, reachable, variables
from axiomcheck._trace.overrides.pytorch import is_tensor
from axiomcheck._trace.state import within

_PYTHON = """abs all any dict divmod enumerate filter float frozenset hash int isinstance len list
map max min ord chr pow print range repr reversed round set slice sorted str sum tuple type zip
Counter findall finditer fullmatch match search sub group groups normalize crc32 adler32 md5 sha1
sha256 digest hexdigest debug info warn warning"""
_ARRAYS = """T append arange argmax argmin argsort array asarray astype atleast_1d atleast_2d
average bincount clip column_stack concatenate count_nonzero cumsum diff dot dtype expand_dims eye
flatten float32 float64 full full_like histogram hstack int64 interp item linalg linspace matmul
mean median nan_to_num nanmean ndarray ndim newaxis norm ones ones_like outer pad percentile
quantile ravel repeat reshape shape size sort squeeze stack std tile tolist transpose unique var
vstack where zeros zeros_like as_tensor cat clamp clone cpu detach device dim double from_numpy
no_grad numpy relu sigmoid softmax tensor to toarray unsqueeze"""
_HARMLESS = frozenset(
    [
        *_PYTHON.split(),
        *_ARRAYS.split(),
        *(name for name, value in vars(np).items() if isinstance(value, np.ufunc)),
        *(name for name in vars(builtins) if name.endswith(("Error", "Warning", "Exception"))),
        *(name for home in (math, str, bytes, list, set, Counter) for name in dir(home)),
    ]
)
_PLAIN_CONTAINERS = (tuple, list, dict, Counter, set, frozenset, range, np.ndarray, np.memmap)
_OTHER_NUMBER_TYPE = re.compile(r"bool|float16|int(8|16|32)|(uint|complex)\d*")
# Code that uses these holds identifiers, hashes or times, which may need all 64 bits.
_WIDE_INTEGERS = frozenset({"int64", "datetime64", "timedelta64", "frombuffer", "from_bytes"})
LARGEST_COUNT = 2**24  # so that a sum of 2¹⁴ squared differences still fits in an int64
_LITERAL = ("LOAD_CONST", "RETURN_CONST")
_NAMING = ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD", "LOAD_DEREF", "IMPORT_FROM")


class Coverage:
    """The instructions of the user's own code that ran on the sample."""

    def __init__(self) -> None:
        self._ran: set[tuple[CodeType, int]] = set()

    @contextmanager
    def recording(self) -> Iterator[None]:
        def record(frame: FrameType, *_: Any) -> Any:
            if not is_own(frame.f_code.co_filename):
                return None
            frame.f_trace, frame.f_trace_opcodes = record, True
            self._ran.add((frame.f_code, frame.f_lasti))
            return record

        before = sys.gettrace()
        sys._getframe().f_trace_opcodes = True  # Python 3.12 reports none unless asked beforehand
        sys.settrace(record)
        try:
            yield
        finally:
            sys.settrace(before)

    def first_doubt(self, root: Any) -> tuple[str, str] | None:
        """The place and name of something that the map uses, and that may not be harmless."""
        used, attributes = self._used(root), _own_attributes(root)
        for function, code, step in _steps(root):
            name, place = step.argval, f"{code.co_filename}:{step.positions.lineno}"
            if step.opname in _LITERAL:
                if name not in used and _OTHER_NUMBER_TYPE.fullmatch(name):
                    return place, name
                continue
            if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                scope = variables(function)
                values = [scope[name]] if name in scope else []
                if not values and name not in vars(builtins):
                    continue  # a local variable that a nested function reads
            else:
                values = attributes[name]
            known = all(map(_is_harmless, values)) if values else name in _HARMLESS
            if any(map(is_stateful, values)) or not (known or name in used):
                return place, name
        return None

    def gives_counts(self, root: Any, sample: Any) -> bool:
        """Whether a map's integers look like counts, which are too small to wrap around."""
        names = {step.argval for _, _, step in _steps(root)}
        parses_rarely = "int" in names - self._used(root)
        is_small = bool(np.all(np.abs(sample.astype(float)) < LARGEST_COUNT))
        return is_small and not parses_rarely and not names & _WIDE_INTEGERS

    def _used(self, root: Any) -> set[str]:
        used = {step.argval for _, code, step in _steps(root) if (code, step.offset) in self._ran}
        # A cache may have answered for its function, which then ran at least to its first branch.
        for value in reachable(root):
            if type(value).__name__ == "_lru_cache_wrapper" and isfunction(value.__wrapped__):
                steps = dis.get_instructions(value.__wrapped__)
                start = takewhile(lambda step: step.opcode not in dis.hasjrel, steps)
                used |= {step.argval for step in start if step.opname in _NAMING}
        return used


def _steps(root: Any) -> Iterator[tuple[FunctionType, CodeType, Any]]:
    """Each instruction of the user's code that loads something by name, or loads a string."""
    for function in own_functions(root):
        for code in within(function.__code__):
            prefix = None  # a long instruction is reported at the offset of its first prefix
            for step in dis.get_instructions(code):
                if step.opname == "EXTENDED_ARG":
                    prefix = prefix or step.offset
                    continue
                if step.opname in (*_NAMING, *_LITERAL) and isinstance(step.argval, str):
                    yield function, code, step._replace(offset=prefix or step.offset)
                prefix = None


def _is_own_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    is_compiled = kind.__module__ in sys.builtin_module_names
    return not is_compiled and is_own(getattr(module, "__file__", None) or "")


def _own_attributes(root: Any) -> dict[str, list[Any]]:
    """By name, the attributes of the user's own objects, classes and modules."""
    found = defaultdict(list)
    for value in reachable(root):
        if type(value) is ModuleType:
            is_users = is_own(vars(value).get("__file__") or "<frozen >")
        else:
            is_users = _is_own_class(value if issubclass(type(value), type) else type(value))
        if is_users:
            own = getattr(value, "__dict__", {})
            # PyTorch keeps a network's layers and weights in dictionaries of their own.
            for space in own, *(own.get(k, {}) for k in ("_modules", "_parameters", "_buffers")):
                for name, attribute in space.items():
                    found[name].append(attribute)
    return found


def _is_harmless(value: Any) -> bool:
    """The attributes of a module or of the user's own object are checked where they are used."""
    if isinstance(value, Real | str | bytes | re.Pattern | ModuleType | logging.Logger | None):
        return True
    if type(value) in _PLAIN_CONTAINERS or is_tensor(value):
        return True
    value = getattr(value, "fget", None) or getattr(value, "__wrapped__", value)
    if isinstance(value, FunctionType) and is_own(value.__code__.co_filename):
        return True
    is_network_in_eval_mode = getattr(value, "training", None) is False
    return (
        is_network_in_eval_mode
        or _is_own_class(value if isinstance(value, type) else type(value))
        or getattr(value, "__name__", None) in _HARMLESS
    )
