"""Loops over all coordinates, read as sums and extremes for every dimension at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from axiomcheck._symbolic.expr import (
    TRUE,
    ZERO,
    Expr,
    add,
    dummy,
    node,
    walk,
    where,
)
from axiomcheck._symbolic.operations import MEANINGS, value
from axiomcheck._symbolic.paths import current, explore, refuse
from axiomcheck._symbolic.traced import Index, Traced, traced


@dataclass(frozen=True)
class Every:
    """An iterable with one item per coordinate; `item` is the i-th."""

    item: Any

    def __iter__(self) -> Any:
        refuse("it needs a fixed size")


def generic(iterable: Any) -> Every | None:
    if isinstance(iterable, Traced) and iterable.whole:
        return Every(iterable[Index()])
    return iterable if isinstance(iterable, Every) else None


def _once(body: Callable[[], list[Expr]], count: int) -> list[Expr]:
    run = current()
    if run.in_loop:
        refuse("it nests loops over the coordinates")
    run.in_loop = True
    try:
        return explore(body, count)
    finally:
        run.in_loop = False


def comprehend(
    iterable: Every, element: Callable[[Any], Any], keep: Callable[[Any], Any]
) -> Traced:
    """`[element(v) for v in iterable if keep(v)]`."""

    def body() -> list[Expr]:
        if not keep(iterable.item):
            return [ZERO, ZERO]
        return [value(traced(element(iterable.item)).expr), value(TRUE)]

    current().listed = True
    cell, kept = _once(body, 2)
    mask = None if kept is value(TRUE) else np.asarray(MEANINGS["not_equal"](kept, ZERO))
    return Traced(cell, whole=True, mask=mask)


def accumulate(iterable: Every, step: Callable[..., Iterable[Any]], *start: Any) -> list[Traced]:
    """The variables that a loop carries, after it. `step(item, *before)` returns them after."""
    before = [dummy(f"carried {k}") for k in range(len(start))]
    after = _once(
        lambda: [value(traced(v).expr) for v in step(iterable.item, *map(Traced, before))],
        len(start),
    )
    results = []
    for first, old, new in zip(start, before, after, strict=True):
        for ufunc, over_i, split in _FOLDS:
            term = split(new, old)
            if term is not None and not set(before).intersection(walk(term)):
                results.append(Traced(MEANINGS[ufunc](traced(first).expr, node(over_i, term))))
                break
        else:
            refuse("its loop is not a plain sum, maximum or minimum")
    return results


def _added(new: Expr, old: Expr) -> Expr | None:
    """The t of new = old + t."""
    if new is old:
        return ZERO
    if new.op == "add" and new.args.count(old) == 1:
        return add([a for a in new.args if a is not old])
    if new.op == "where":
        then, otherwise = (_added(a, old) for a in new.args[1:])
        if then is not None and otherwise is not None:
            return where(new.args[0], then, otherwise)
    return None


def _rival(op: str, new: Expr, old: Expr) -> Expr | None:
    """The t of new = max(old, t), which may be written `if t > old: old = t`; likewise min."""
    if new.op == "where" and new.args[0].op in ("lt", "le"):
        lower, upper = new.args[0].args
        if new.args[1:] == ((upper, lower) if op == "max" else (lower, upper)):
            new = node(op, lower, upper)
    if new.op == op and len(new.args) == 2 and old in new.args:
        return new.args[new.args[0] is old]
    return None


_FOLDS: list[tuple[str, str, Callable[[Expr, Expr], Expr | None]]] = [
    ("add", "sum", _added),
    ("maximum", "greatest", partial(_rival, "max")),
    ("minimum", "least", partial(_rival, "min")),
]
