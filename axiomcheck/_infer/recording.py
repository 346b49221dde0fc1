"""Running the function on a probe, which records the attributes and keys that the code reads."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from axiomcheck._core.domain import Point
from axiomcheck._infer.trying import Function, Tester

# Runs that must end well. They differ in their numbers, so that they take different branches.
RUNS = 12
MOST_FAILED_RUNS = 100
# A deeper chain of attributes is a linked structure, such as a node and its parents.
DEEPEST = 4
_BUILT_IN = (str, set, list, Counter, np.ndarray, int)


@dataclass(eq=False)
class Field:
    """A point, or a part of one. The recording fills it in."""

    path: tuple[str, ...] = ()
    children: dict[str, "Field"] = field(default_factory=dict)
    keyed: bool = False  # its children are keys, and not attributes
    called: bool = False  # it is a method without arguments, such as `get_x`
    hint: Any = None  # its annotation
    maker: type | None = None  # the class whose constructor takes the children
    starred: bool = False  # it holds the `*args` of a constructor
    by_name: bool = False  # it is passed to a constructor by keyword
    computed: bool = False  # the code did arithmetic on it
    compared: list[Any] = field(default_factory=list)  # what the code tested it for equality with
    sample: Point = None  # a value that works, if a number does not

    def child(self, name: str) -> "Field":
        if len(self.path) >= DEEPEST:
            raise RecursionError
        return self.children.setdefault(name, Field((*self.path, name)))

    def nodes(self) -> Iterator["Field"]:
        yield self
        for child in self.children.values():
            yield from child.nodes()

    def leaves(self) -> Iterator["Field"]:
        return (node for node in self.nodes() if not node.children)

    def build(self, value: Callable[["Field"], Any]) -> Any:
        """The point, with `value(leaf)` at each leaf."""
        parts = {name: child.build(value) for name, child in self.children.items()}
        if self.maker:
            return self.construct(parts)
        made = value(self) if not parts else parts if self.keyed else SimpleNamespace(**parts)
        return (lambda: made) if self.called else made

    def construct(self, parts: dict[str, Any]) -> Any:
        assert self.maker
        arguments: list[Any] = []
        for name, child in self.children.items():
            if not child.by_name:
                arguments.extend(parts[name] if child.starred else [parts[name]])
        return self.maker(
            *arguments, **{k: parts[k] for k, c in self.children.items() if c.by_name}
        )


class _Run:
    """The values of one point in one run."""

    def __init__(self, seed: int, suspects: list[Field]) -> None:
        self.random, self.suspects = random.Random(seed), suspects
        self.scale = 1 if seed < RUNS else self.random.choice((0.2, 1, 50))
        self.values: dict[Field, Any] = {}
        self.latest = 0.0

    def value(self, node: Field) -> Any:
        if node.maker:
            return node.construct({k: self.value(child) for k, child in node.children.items()})
        if node.sample is not None and not node.called:
            return node.sample
        if node not in self.values:
            # Rising numbers pass a constructor's test that a start comes before an end.
            self.latest += self.scale * self.random.randint(1, 4) / 8
            self.values[node] = _Probe(self.latest)
            vars(self.values[node]).update(_node=node, _run=self)
        return self.values[node]


class _Probe(float):
    """A number that also has every attribute and every key."""

    _node: Field
    _run: _Run

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name == "get":
            return lambda key, default=None: self[key]
        child = self._run.value(self._node.child(name))
        if isinstance(child, _Probe):
            vars(child)["_parent"] = self
        return child

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            self._refuse()
        self._node.keyed = True
        return self._run.value(self._node.child(key))

    def __contains__(self, key: Any) -> bool:
        return self[key] is not None

    def __call__(self, *args: Any) -> Any:
        node, parent = self._node, vars(self).get("_parent")
        if parent is not None and any(hasattr(kind, node.path[-1]) for kind in _BUILT_IN):
            del parent._node.children[node.path[-1]]
            parent._refuse()
        if args or parent is None:
            raise TypeError
        node.called = True
        return self if node.sample is None else node.sample

    def __eq__(self, other: object) -> bool:
        self._node.compared.append(None if isinstance(other, _Probe) else other)
        return float.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        self._run.suspects.append(self._node)  # a lookup, which is likely to fail
        return hash(float(self))

    def _refuse(self, *_: Any) -> NoReturn:
        self._run.suspects.append(self._node)
        raise TypeError

    __iter__ = __len__ = __index__ = __matmul__ = __and__ = __or__ = __xor__ = _refuse


def _record_arithmetic(name: str) -> None:
    def operate(self: _Probe, *others: Any) -> Any:
        for operand in (self, *others):
            if isinstance(operand, _Probe):
                operand._node.computed = True
        return getattr(float, name)(self, *others)

    setattr(_Probe, name, operate)


for _name in "add radd sub rsub mul rmul truediv rtruediv pow mod neg abs lt le gt ge".split():  # noqa: SIM905
    _record_arithmetic(f"__{_name}__")


def record(function: Function, root: Field, samples: Sequence[Point], tester: Tester) -> bool:
    """Fill in the fields of `root`, and return whether the function ran to its end on them.

    Every field starts as a number. When a run fails, the field that was last used as a string or a
    container takes the next of `samples`.
    """
    untried: dict[Field, Iterator[Point]] = {}
    latest, passed = None, 0
    for seed in range(RUNS + MOST_FAILED_RUNS):
        suspects: list[Field] = []
        try:
            with tester.bounded():
                x, y = (_Run(2 * seed + side, suspects).value(root) for side in (0, 1))
                function(x, y, **tester.params)
        except (Exception, SystemExit):
            blamed = [node for node in suspects if node is not root and not node.children]
            latest = blamed[-1] if blamed else latest
            if latest is None and root.maker and not passed:
                # A constructor may have made an array of its argument, which leaves no record.
                latest = next((k for k in root.leaves() if not k.hint and k not in untried), None)
            if latest is not None:
                latest.sample = next(untried.setdefault(latest, iter(samples)), None)
                latest = None if latest.sample is None else latest
            elif not root.children:
                return False
        else:
            latest, passed = None, passed + 1
            if passed == RUNS:
                break
    return passed > 0 and bool(root.children)
