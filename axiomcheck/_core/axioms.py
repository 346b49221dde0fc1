"""The axioms as data. Each is written once and serves floats, fractions and symbols."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class AtMost:
    """The claim left ≤ right."""

    left: Any
    right: Any


@dataclass(frozen=True)
class Equal:
    """The claim left = right."""

    left: Any
    right: Any


@dataclass(frozen=True)
class Unequal:
    """The claim left ≠ right, made only of points that differ."""

    left: Any
    right: Any


Claim = AtMost | Equal | Unequal


@dataclass(frozen=True)
class Axiom:
    key: str
    title: str
    statement: str
    points: str
    claim: Callable[..., Claim]

    @cached_property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        """The pairs of points, by position, whose distances the claim uses, in its order."""
        seen: list[tuple[int, int]] = []

        def record(i: int, j: int) -> int:
            seen.append((i, j))
            return 0

        self.claim(record, *range(len(self.points)))
        return tuple(seen)

    @cached_property
    def claim_type(self) -> type[Claim]:
        return type(self.about([0] * len(self.pairs)))

    def about(self, values: Collection[Any]) -> Claim:
        """The claim, given the distances of `pairs`."""
        table = dict(zip(self.pairs, values, strict=True))
        return self.claim(lambda i, j: table[i, j], *range(len(self.points)))


NONNEGATIVITY = Axiom(
    "nonnegativity", "non-negativity", "d(x,y) ≥ 0", "xy", lambda d, x, y: AtMost(0, d(x, y))
)
IDENTITY = Axiom("identity", "identity", "d(x,x) = 0", "x", lambda d, x: Equal(d(x, x), 0))
SEPARATION = Axiom(
    "separation",
    "separation",
    "d(x,y) = 0 only if x = y",
    "xy",
    lambda d, x, y: Unequal(d(x, y), 0),
)
SYMMETRY = Axiom(
    "symmetry", "symmetry", "d(x,y) = d(y,x)", "xy", lambda d, x, y: Equal(d(x, y), d(y, x))
)
TRIANGLE = Axiom(
    "triangle",
    "triangle",
    "d(x,z) ≤ d(x,y) + d(y,z)",
    "xyz",
    lambda d, x, y, z: AtMost(d(x, z), d(x, y) + d(y, z)),
)

AXIOMS = {a.key: a for a in (NONNEGATIVITY, IDENTITY, SEPARATION, SYMMETRY, TRIANGLE)}

# Asked about only on request, and part of no class. (u, v) is the moved pair.
TRANSLATION = Axiom(
    "translation",
    "translation invariance",
    "d(u,v) = d(x,y) for u = x + t and v = y + t",
    "xyuv",
    lambda d, x, y, u, v: Equal(d(u, v), d(x, y)),
)
SCALING = Axiom(
    "scaling",
    "scale invariance",
    "d(u,v) = d(x,y) for u = a·x and v = b·y, with a, b > 0",
    "xyuv",
    lambda d, x, y, u, v: Equal(d(u, v), d(x, y)),
)
PROPERTIES = {a.key: a for a in (TRANSLATION, SCALING)}

# Each class with the axioms that it may lack, strongest first.
CLASSES: dict[str, frozenset[str]] = {
    "metric": frozenset(),
    "pseudometric": frozenset({"separation"}),
    "quasimetric": frozenset({"symmetry"}),
    "semimetric": frozenset({"triangle"}),
    "hemimetric": frozenset({"separation", "symmetry"}),
    "dissimilarity": frozenset({"separation", "triangle"}),
}


def classify(broken: Collection[str]) -> str | None:
    """The strongest class that may lack these axioms, if there is one."""
    return next((name for name, lacks in CLASSES.items() if lacks.issuperset(broken)), None)
