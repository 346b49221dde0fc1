"""A distance's parameters: each a value, or a range of reals to be covered."""

import ast
import itertools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from axiomcheck._core.errors import InputError


@dataclass(frozen=True)
class Range:
    """An interval of reals. Infinite ends are never members."""

    low: float = -math.inf
    high: float = math.inf
    low_open: bool = False
    high_open: bool = False

    def __contains__(self, value: float) -> bool:
        above = value > self.low if self.low_open else value >= self.low
        below = value < self.high if self.high_open else value <= self.high
        return above and below and math.isfinite(value)

    def describe(self, name: str) -> str:
        if self.high == math.inf:
            return f"{name} {'>' if self.low_open else '≥'} {self.low:.15g}"
        upper = f"{name} {'<' if self.high_open else '≤'} {self.high:.15g}"
        if self.low == -math.inf:
            return upper
        return f"{self.low:.15g} {'<' if self.low_open else '≤'} {upper}"

    def samples(self) -> list[float]:
        """Members to try, readable ones first, then ever nearer to each end."""
        values = [2, 0.5, 1, 3, 1.5, 0, -1, self.low, self.high]
        width = self.high - self.low
        if math.isfinite(width):
            values += [self.low + width * fraction for fraction in (0.5, 0.25, 0.75)]
        for gap in (0.1, 0.01, 0.001):
            values += [self.low + gap * min(width, 1), self.high - gap * min(width, 1)]
        values += [self.low + 9, self.high - 9, self.low + 49]
        values += [2 * self.low, 2 * self.high]
        rounded = (v if v in (self.low, self.high) else float(f"{v:.12g}") for v in values)
        return list(dict.fromkeys(float(v) for v in rounded if v in self))


Params = Mapping[str, Any]

_NAME = r"(?P<name>[^\W\d]\w*)"
_VALUE = re.compile(rf"{_NAME}\s*=\s*(?P<value>.+)")
_BETWEEN = re.compile(
    rf"(?P<low>[^<>=]+)(?P<above><=?)\s*{_NAME}\s*(?P<below><=?)(?P<high>[^<>=]+)"
)
_BOUND = re.compile(
    rf"{_NAME}\s*(?:(?P<above>>=?)(?P<low>[^<>=]+)|(?P<below><=?)(?P<high>[^<>=]+))"
)
_SPAN = re.compile(rf"{_NAME}\s*=\s*(?P<low>[-+\d./e]+?)\s*\.\.\s*(?P<high>[-+\d./e]+)")


def parse_param(text: str) -> tuple[str, Any]:
    """Read `p=3`, `p>=1`, `0<p<=1` or `p=0.25..4`."""
    typed = text.strip().replace("≥", ">=").replace("≤", "<=")
    try:
        if match := _BETWEEN.fullmatch(typed) or _BOUND.fullmatch(typed) or _SPAN.fullmatch(typed):
            parts = match.groupdict()
            span = Range(
                _number(parts["low"] or "-inf"),
                _number(parts["high"] or "inf"),
                parts.get("above") in ("<", ">"),
                parts.get("below") == "<",
            )
            if not span.samples():
                raise InputError(f"The range {text!r} holds no value.")
            return match["name"], span
        if match := _VALUE.fullmatch(typed):
            return match["name"], _value(match["value"])
    except InputError:
        raise
    except (ValueError, ArithmeticError):
        pass
    raise InputError(
        f"Cannot read the parameter {text!r}. Write a value (p=3) or a range (p>=1, 0<p<=1)."
    )


def _number(text: str) -> float:
    return float(Fraction(text)) if "/" in text else float(text)


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        try:
            return _number(text)
        except ValueError:
            return text


def describe_params(params: Params) -> str:
    return ", ".join(
        value.describe(name) if isinstance(value, Range) else f"{name} = {value!r}"
        for name, value in params.items()
    )


def settings(params: Params, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """A value for every parameter, without end: each range's samples, and values between them."""
    samples = {k: v.samples() for k, v in params.items() if isinstance(v, Range)}
    for turn in itertools.count():
        chosen = {}
        for name, values in samples.items():
            in_order = turn < len(values) or len(samples) == 1
            chosen[name] = values[turn % len(values) if in_order else rng.integers(len(values))]
            if turn >= len(values) and rng.random() < 0.3:
                between = float(f"{rng.uniform(*sorted(rng.choice(values, 2))):.3g}")
                chosen[name] = between if between in params[name] else chosen[name]
        yield {**params, **chosen}


def first_setting(params: Params) -> dict[str, Any]:
    """The values for a trial call, which are the same in every run."""
    return next(settings(params, np.random.default_rng(0)))
