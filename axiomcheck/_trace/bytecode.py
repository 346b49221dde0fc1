"""A function's instructions and literals, in one form for every version of Python.

Newer versions fuse two instructions on local variables into one, which has only the first one's
place in the source. They also have more ways to subscript and to load a constant.
"""

import dis
from collections.abc import Iterator
from types import CodeType
from typing import Any

_NO_PLACE = dis.Positions(None, None, None, None)
_RENAMED = {
    "BINARY_SLICE": "BINARY_SUBSCR",
    "STORE_SLICE": "STORE_SUBSCR",
    "LOAD_SMALL_INT": "LOAD_CONST",
}
# In the source, each of these starts where one of its operands does, as `a[b]` starts at `a`.
_LED_BY_AN_OPERAND = ("BINARY_", "STORE_SUBSCR", "DELETE_SUBSCR", "CALL")


def instructions(code: CodeType) -> list[Any]:
    """Each step does one thing. Its `opname` is the usual one, and its `opcode` is the real one."""
    steps = [part for step in dis.get_instructions(code) for part in _plain(step)]
    for at, step in enumerate(steps):
        if step.positions is _NO_PLACE and step.opname == "LOAD_FAST" and (end := _user(steps, at)):
            start = steps[end].positions[::2]
            if all(other.positions[::2] != start for other in steps[:end] if _is_load(other)):
                steps[at] = step._replace(positions=steps[end].positions)
    return steps


def literals(code: CodeType) -> Iterator[Any]:
    for step in instructions(code):
        if step.opname in ("LOAD_CONST", "RETURN_CONST"):
            value = step.argval
            yield from (value.start, value.stop, value.step) if type(value) is slice else [value]


def _plain(step: Any) -> list[Any]:
    if step.opname.count("_FAST") == 2:
        names = [f"{part.rpartition('_')[2]}_FAST" for part in step.opname.split("_FAST")[:2]]
        return [
            step._replace(opname=name, opcode=dis.opmap[name], argval=variable, positions=place)
            for name, variable, place in zip(
                names, step.argval, (step.positions, _NO_PLACE), strict=True
            )
        ]
    is_subscript = step.opname == "BINARY_OP" and step.argrepr == "[]"
    name = "BINARY_SUBSCR" if is_subscript else _RENAMED.get(step.opname, step.opname)
    return [step._replace(opname=name)]


def _is_load(step: Any) -> bool:
    return bool(step.opname.startswith("LOAD"))


def _user(steps: list[Any], load: int) -> int | None:
    """The step that takes a loaded value off the stack, if it may start where that value does."""
    above, after_jumps = 0, dict[int, int]()
    for at, step in enumerate(steps[load + 1 :], load + 1):
        above = after_jumps.pop(step.offset, above)
        if above == 0 and step.opname.endswith("_ATTR"):
            return at
        if step.opcode in dis.hasjrel:
            after_jumps[step.argval] = above + dis.stack_effect(step.opcode, step.arg, jump=True)
        above += dis.stack_effect(step.opcode, step.arg, jump=False)
        if above <= 0 and step.opname.startswith(_LED_BY_AN_OPERAND):
            return at
        if above < 0:
            return None
    return None
