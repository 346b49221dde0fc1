"""Which expressions of the user's own code gave a value on some points, and the shapes seen."""

import dis
import sys
from collections import defaultdict
from collections.abc import Callable
from numbers import Number
from types import CodeType, FrameType
from typing import Any

import numpy as np

from axiomcheck._core.domain import Point
from axiomcheck._trace.effects import is_own
from axiomcheck._trace.overrides.pytorch import is_tensor

Size = tuple[int, ...]
RESULT = "<result>"  # stands beside the names of a function's variables for what it returns


def shape_of(value: Any) -> Size | None:
    """The shape of a number, an array or a list of numbers. Anything else has none."""
    if isinstance(value, np.ndarray) or is_tensor(value):
        return tuple(value.shape)
    if isinstance(value, list | tuple):
        row = shape_of(value[0]) if value else None
        return None if row is None else (len(value), *row)
    return () if isinstance(value, Number) and not isinstance(value, bool) else None


class Sightings:
    def __init__(self) -> None:
        self.shapes = defaultdict[tuple[CodeType, str], set[Size]](set)
        self.lists: set[tuple[CodeType, str]] = set()  # `+` and `*` change their lengths
        self.owners: dict[CodeType, Any] = {}  # each method's `self`
        self._finished = defaultdict[CodeType, set[int]](set)

    def record(self, function: Callable[[Point], Any], point: Point) -> None:
        """A call that raises an error is left out, because its values were never compared."""
        finished, running = set[tuple[CodeType, int]](), dict[FrameType, int]()

        def note(frame: FrameType, event: str, result: Any) -> Any:
            code = frame.f_code
            if not is_own(code.co_filename):
                return None
            frame.f_trace, frame.f_trace_opcodes = note, True
            # An instruction has finished if the next event in its frame is not an exception.
            if (last := running.pop(frame, None)) is not None and event != "exception":
                finished.add((code, last))
            if event == "opcode":
                running[frame] = frame.f_lasti
            elif event == "line":
                self._see(code, frame.f_locals)
            elif event == "return":
                self._see(code, {**frame.f_locals, RESULT: result})
            return note

        before = sys.gettrace()
        sys._getframe().f_trace_opcodes = True  # Python 3.12 reports none unless asked beforehand
        sys.settrace(note)
        try:
            function(point)
        except Exception:
            return
        finally:
            sys.settrace(before)
        for code, offset in finished:
            self._finished[code].add(offset)

    def _see(self, code: CodeType, variables: Any) -> None:
        self.owners[code] = variables.get("self")
        for name, value in variables.items():
            if (shape := shape_of(value)) is not None:
                self.shapes[code, name].add(shape)
            if isinstance(value, list | tuple):
                self.lists.add((code, name))

    def ran(self, code: CodeType) -> bool:
        return code in self._finished

    def steps(self, code: CodeType) -> list[tuple[Any, bool]]:
        """Each instruction's place in the source, and whether the instruction ever finished."""
        found: list[tuple[Any, bool]] = []
        done, prefixes = self._finished.get(code, set()), []
        for step in dis.get_instructions(code):
            prefixes.append(step.offset)  # a long instruction is reported at its first prefix
            if step.opname == "RESUME" and step.arg == 0:
                found.clear()  # nothing is reported up to here
            elif step.opname == "EXTENDED_ARG":
                continue
            elif step.opname == "RERAISE":
                # From Python 3.12 on, a comprehension restores its variables if it raises.
                while found and found[-1][0].opname.startswith(("SWAP", "STORE_FAST")):
                    found.pop()
            elif step.positions and step.positions.col_offset is not None:
                found.append((step, not done.isdisjoint(prefixes)))
            prefixes = []
        return [(step.positions, finished) for step, finished in found]
