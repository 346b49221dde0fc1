"""Which points a function is taken to be meant for, and that the options shown repeat the guess."""

import datetime
import math
import shlex
import uuid
from collections import Counter, namedtuple
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from types import SimpleNamespace

import numpy as np
import pytest

from axiomcheck import InputError, check
from axiomcheck._core.distance import Budget
from axiomcheck._core.silence import silence
from axiomcheck._infer import infer
from axiomcheck._targets.resolving import resolve
from axiomcheck.domains._samples import sample_pairs

TOWNS = {"Ash": (0, 9), "Birch": (1, -4), "Cedar": (7, 2)}
ROADS = {("A", "B"): 1, ("A", "C"): 5, ("B", "C"): 2}
PARENTS = [0, 0, 0, 1, 1]
KEYS = {letter: divmod(at, 2) for at, letter in enumerate("qwas")}
Cell = namedtuple("Cell", "row column")


def arc(a, b, c, d):
    h = math.sin((c - a) / 2) ** 2 + math.cos(a) * math.cos(c) * math.sin((d - b) / 2) ** 2
    return math.asin(min(1, math.sqrt(h)))


def in_degrees(*angles):
    return arc(*map(math.radians, angles))


def edits(a, b):
    if not len(a) or not len(b):
        return len(a) + len(b)
    return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))


def hops(u, v):
    return 0 if u == v else 1 + hops(min(u, v), PARENTS[max(u, v)])


def heap_hops(u, v):
    count = 0
    while u != v:
        u, v, count = min(u, v), max(u, v) // 2, count + 1
    return count


def centre(words):
    return np.mean([TOWNS[word] for word in words if word in TOWNS] or [(0, 0)], axis=0)


def guarded(a, b):
    return math.dist(a, b) if len(a) == len(b) == 3 else math.inf


def colours(a: tuple[int, int, int], b: tuple[int, int, int]):
    return math.dist(a, b)


def words(a: list[str], b: list[str]):
    return edits(a, b)


def mismatches(p, q):
    """Counts where two strings differ."""
    return sum(a != b for a, b in zip(p, q, strict=True))


def warped(a, b):
    row = [0] + [math.inf] * len(b)
    for u in a:
        above, row = row, [math.inf]
        for at, v in enumerate(b):
            row.append(abs(u - v) + min(above[at], above[at + 1], row[at]))
    return row[-1]


def cosine(a, b):
    return 1 - sum(u * v for u, v in zip(a, b, strict=False)) / math.hypot(*a) / math.hypot(*b)


def typed(function, hint):
    function.__annotations__ = {"a": hint, "b": hint}
    return function


def sparse(a: dict[str, float], b: dict[str, float]):
    return sum(abs(a.get(key, 0) - b.get(key, 0)) for key in sorted(a.keys() | b.keys()))


def clock(a: datetime.time, b: datetime.time):
    apart = abs((a.hour - b.hour) * 3600 + (a.minute - b.minute) * 60 + a.second - b.second)
    return min(apart, 86400 - apart)


@dataclass
class Visit:
    key: uuid.UUID
    day: datetime.date
    at: datetime.time
    fee: float


@dataclass
class City:
    name: str
    x: float
    y: float

    def to(self, other):
        return math.hypot(self.x - other.x, self.y - other.y)


@dataclass
class Sprite:
    x: float
    y: float

    def to_xy(self, x, y):
        return math.hypot(self.x - x, self.y - y)


class Particle:
    def __init__(self, position):
        self.position, self.size = np.array(position), len(position)

    def to(self, other):
        return np.linalg.norm(self.position - other.position)


class Matcher:
    def __init__(self, power):
        self.power = power

    def weighted(self, a, b):
        return np.sum(np.abs(a - b) ** self.power)

    def steps(self, a, b):
        return abs(a[0] - b[0]) + abs(a[1] - b[1])

    @staticmethod
    def flat(x1, y1, x2, y2):
        return abs(x1 - x2) + abs(y1 - y2)


def inferred(function, **options):
    with silence():
        return infer(resolve(function, **options), Budget())


GUESSES = [
    (lambda a, b, c, d: abs(a - c) + abs(b - d), "real(dim=2)", "spread"),
    (lambda a, b, c, d: abs(a - b) + abs(c - d), "real(dim=2)", "interleaved"),
    (lambda a, b, c, d: abs(a - d) + 2 * abs(b - c), "real(dim=2)", "scattered"),
    (lambda x1, y1, x2, y2: abs(x1 - x2), "real(dim=2)", "spread"),
    (lambda x1, y1, x2, y2: x1 * x2 + y1 * y2, "real(dim=2)", "spread"),
    (lambda x1, y1, x2=0, y2=0: math.hypot(x1 - x2, y1 - y2), "real(dim=2)", "spread"),
    (lambda a, b, c, d: in_degrees(a, b, c, d), "latlon", "spread"),
    (lambda a, b, c, d: in_degrees(b, a, d, c), "lonlat", "spread"),
    (arc, "latlon", "spread,radians"),
    (lambda p, q: in_degrees(p[0], p[1], q[0], q[1]), "latlon", ""),
    (lambda p, q: in_degrees(p["n"], p["e"], q["n"], q["e"]), "latlon", "dicts"),
    (lambda p, q: np.sqrt(max(0, 1 - np.sqrt(p * q).sum())), "real", ""),
    (lambda p, q: math.acos(min(1, p[0] * q[0] + p[1] * q[1])), "real(dim=2)", ""),
    (
        lambda p, q: np.abs(np.exp(p) / np.exp(p).sum() - np.exp(q) / np.exp(q).sum()).sum(),
        "real",
        "",
    ),
    (City.to, "real(dim=2)", "method"),
    (Sprite.to_xy, "real(dim=2)", "spread,method"),
    (Particle.to, "real", "method"),
    (Matcher.steps, "real(dim=2)", "owner"),
    (Matcher.flat, "real(dim=2)", "spread"),
    (lambda a, b: abs(a.at.u - b.at.u) + abs(a.at.v - b.at.v), "real(dim=2)", "objects"),
    (lambda a, b: abs(a.u() - b.u()) + abs(a.v() - b.v()), "real(dim=2)", "objects"),
    (lambda a, b: abs(a.get("u", 0) - b.get("u", 0)), "scalar", "dicts"),
    (
        lambda a, b: abs(a["n"] - b["n"]) + (a["kind"] != b["kind"]),
        "records({'n': scalar, 'kind': ['a', 'b', 'c']})",
        "dicts",
    ),
    (
        lambda a, b: len(a.tags ^ b.tags) + np.linalg.norm(a.at - b.at),
        "records({'tags': sets, 'at': real(dim=3)})",
        "objects",
    ),
    (lambda a, b: sum(abs(a[k] - b[k]) for k in a), "real(dim=3)", "dicts"),
    (lambda a, b: sum(abs(a[k] - b[k]) for k in a if k in b), "bags", ""),
    (lambda a, b: sum(((a - b) + (b - a)).values()), "bags", ""),
    (lambda a, b: len(set(a) ^ set(b)), "sets", ""),
    (lambda a, b: sum((Counter(a) - Counter(b)).values()), "strings", ""),
    (edits, "strings", ""),
    (words, "tokens", ""),
    (mismatches, "strings", ""),
    (lambda a, b: sum(s != t for s, t in zip(a, b, strict=False)), "real", ""),
    (lambda a, b: (a ^ b).bit_count(), "whole(low=0)", ""),
    (heap_hops, "whole(low=0)", ""),
    (lambda a, b: min(abs(a - b), 1), "scalar", ""),
    (lambda a, b: abs(a.real - b.real) + abs(a.imag - b.imag), "real(dim=2)", "complex"),
    (lambda a, b: abs((a - b).days), "whole(low=700000, high=760000)", "dates"),
    (hops, "whole(low=0, high=4)", ""),
    (lambda a, b: math.dist(TOWNS[a], TOWNS[b]), "['Ash', 'Birch', 'Cedar']", ""),
    (lambda a, b: ROADS.get((a, b)) or ROADS.get((b, a), 0), "['A', 'B', 'C']", ""),
    (
        lambda a, b: sum(math.dist(KEYS[s], KEYS[t]) for s, t in zip(a, b, strict=False)),
        "strings(alphabet='qwas')",
        "",
    ),
    (
        lambda a, b: math.dist(centre([a.strip()]), centre([b.strip()])),
        "['Ash', 'Birch', 'Cedar', 'qzq', 'qzxj']",
        "",
    ),
    (lambda a, b: math.dist(centre(a.split()), centre(b.split())), "strings", ""),
    (lambda a, b: math.dist(centre(a.split(",")), centre(b.split(","))), "strings", ""),
    (lambda a, b: sum((town in a) != (town in b) for town in TOWNS), "strings", ""),
    (clock, "whole(low=0, high=86399)", "dates"),
    (
        typed(lambda a, b: abs((a.day - b.day).days), Visit),
        "whole(low=700000, high=760000)",
        "objects",
    ),
    (
        typed(lambda a, b: clock(a.at, b.at) + abs(a.fee - b.fee), Visit),
        "records({'at': whole(low=0, high=86399), 'fee': scalar})",
        "objects",
    ),
    (sparse, "real", "dicts"),
    (
        typed(lambda a, b: sum(abs(a[k] - b[k]) for k in a), dict[str, float]),
        "real(dim=3)",
        "dicts",
    ),
    (typed(lambda a, b: abs(a.get("u", 0) - b.get("u", 0)), dict[str, float]), "scalar", "dicts"),
    (warped, "series", ""),
    (cosine, "real", ""),
    (lambda a, b: abs(np.linalg.norm(a) - np.linalg.norm(b)), "real", ""),
    (guarded, "real(dim=3)", ""),
    (colours, "integers(dim=3)", ""),
    (lambda a, b: sum(abs(at - list(b).index(k)) for at, k in enumerate(a)), "permutations", ""),
    (lambda a, b: np.linalg.norm(a - b, "fro"), "matrices", ""),
    (lambda a, b: np.arccos(np.clip(np.trace(a.T @ b) / 2 - 0.5, -1, 1)), "rotations", ""),
    (lambda a, b: np.linalg.norm(a - b), "real", ""),
    (lambda a, b: sum(abs(u - v) for u, v in zip(a, b, strict=False)), "real", ""),
    (lambda a, b: np.abs(a[: min(len(a), len(b))] - b[: len(a)]).sum(), "series", ""),
    (lambda a, b: sum(abs(u - v) for u, v in zip_longest(a, b, fillvalue=0)), "series", ""),
    (lambda a, b: math.inf if len(a) - len(b) else np.abs(a - b).sum(), "real", ""),
    (lambda a, b: np.sum((a > 0) != (b > 0)), "real", ""),
    (lambda a, b: np.sum((a == 0) != (b == 0)), "real", ""),
    (lambda a, b: float(np.abs(a - b).sum() > 50), "real", ""),
]


@pytest.mark.parametrize(("function", "domain", "words"), GUESSES)
def test_the_guess_follows_the_code_and_its_options_repeat_it(function, domain, words):
    guess = inferred(function)
    assert (repr(guess.adapted.domain), ",".join(guess.binding.words)) == (domain, words)

    said = next((note for note in guess.adapted.notes if "a guess" in note), "")
    typed = shlex.split(said.partition("the same as ")[2].removesuffix("."))
    options = {flag[2:]: value for flag, value in zip(typed[::2], typed[1::2], strict=True)}
    assert options or (domain, words) == ("real", "")
    again = inferred(function, **options)
    assert repr(again.adapted.domain) == domain
    for x, y in sample_pairs(guess.adapted.domain, 0, 3):
        np.testing.assert_equal(
            again.adapted.under_test(x, y, {}), guess.adapted.under_test(x, y, {})
        )


def test_code_that_refuses_unknown_words_gets_texts_of_the_known_ones():
    def eastward(a, b):
        x, y = (sum(TOWNS[word][0] for word in text.split("/")) for text in (a, b))
        return abs(x - y)

    domain = inferred(eastward).adapted.domain
    texts = [text.split("/") for pair in sample_pairs(domain, 0, 20) for text in pair]
    assert set().union(*texts) == set(TOWNS) and max(map(len, texts)) > 2


@pytest.mark.parametrize(
    "hint", [datetime.date, datetime.datetime, datetime.time, datetime.timedelta, Decimal, Fraction]
)
def test_an_annotated_standard_type_gets_values_of_that_type(hint):
    seen = set()
    function = typed(lambda a, b: seen.update({type(a), type(b)}) or float(a != b), hint)
    assert check(function, calls=300)["separation"].verdict != "refuted"
    assert seen >= {hint} and not seen & {int, float, SimpleNamespace}


@pytest.mark.parametrize(
    "function",
    [
        typed(lambda a, b: abs((a - b).days), datetime.datetime),
        typed(lambda a, b: sum(abs(v - b.get(k, 0)) for k, v in a.items()), dict[int, float]),
    ],
)
def test_made_values_show_a_fault_in_calls_that_can_be_run(function):
    witness = check(function, calls=300)["symmetry"].witnesses[0]
    calls = (call[call.index("(") :] for call in witness.calls)
    there, back = (eval(f"d{call}", {"d": function, "datetime": datetime}) for call in calls)
    assert there != back


def test_rows_that_hold_times_already_are_not_converted():
    rows = [{"at": datetime.time(hour), "fee": 1.0} for hour in (1, 2)]
    function = typed(lambda a, b: clock(a.at, b.at) + abs(a.fee - b.fee), Visit)
    assert inferred(function, domain=rows).adapted.under_test(*rows, {}) == 3600


def test_a_class_of_the_module_is_used_where_it_has_the_attributes():
    guess = inferred(lambda a, b: abs(a.row - b.row) + abs(a.column - b.column))
    assert guess.binding.point == "Cell(row, column)"


def test_an_argument_that_is_never_read_is_held_fixed_and_named():
    assert any("not seen to read name" in note for note in inferred(City.to).adapted.notes)


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda a, b, p: np.linalg.norm(a - b, p), "--param p=…"),
        (lambda a, b, *, p: np.linalg.norm(a - b, p), "--param p=…"),
        (lambda table, i, j: table[i][j], "--param table=…"),
        (lambda x1, y1, x2, y2, unit: unit * math.hypot(x1 - x2, y1 - y2), "--param unit=…"),
        (lambda a, b, w, p: np.sum(w * np.abs(a - b) ** p), "--param w=… --param p=…"),
        (lambda a, b, c, d: a * c + b * d, "--call spread"),
        (Matcher.weighted, "--param power=…"),
        (lambda a, b: abs(int(a.split(":")[1]) - int(b.split(":")[1])), "--domain"),
        (typed(lambda a, b: abs(a.int - b.int), uuid.UUID), "annotated as uuid.UUID"),
        (typed(lambda a, b: abs(a.key.int - b.key.int), Visit), "key is annotated as uuid.UUID"),
        (lambda a: a, "takes two points"),
    ],
)
def test_what_cannot_be_settled_is_asked_for(function, advice):
    with pytest.raises(InputError, match=advice):
        inferred(function)


def test_a_parameter_reaches_a_constructor_or_a_leading_argument():
    x, y = np.zeros(2), np.array([1.0, 2])
    assert inferred(Matcher.weighted, params="power=3").adapted.under_test(x, y, {"power": 3}) == 9
    scaled = inferred(lambda unit, u, v: unit * np.abs(u - v).sum(), params="unit=2")
    assert scaled.adapted.under_test(x, y, {"unit": 2}) == 6


def test_given_points_that_the_function_takes_are_passed_as_they_are():
    points = [SimpleNamespace(x=1, y=2), SimpleNamespace(x=4, y=6)]
    assert inferred(City.to, domain=points).binding.is_plain


def test_a_domain_of_the_wrong_size_is_refused():
    with pytest.raises(InputError, match=r"2 parts of a point \(x, y\)"):
        inferred(City.to, domain="real(dim=3)")
