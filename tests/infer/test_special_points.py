"""A guessed domain holds the special points that the code is written for, or that break it."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pytest

from axiomcheck import check

CALLS = 600
PLACES = {"cat": 0, "dog": 1, "car": 9}
NEXT = {"big": "large", "large": "huge"}


@dataclass
class Patient:
    age: float | None
    weight: float | None


def skips_none(a: Patient, b: Patient):
    pairs = (a.age, b.age), (a.weight, b.weight)
    return sum(abs(u - v) for u, v in pairs if u is not None and v is not None)


def skips_nan(a, b):
    return sum(abs(a[k] - b[k]) for k in ("age", "pay") if not math.isnan(a[k] + b[k]))


def skips_a_category(a, b):
    known = a["sex"] is not None and b["sex"] is not None
    return abs(a["age"] - b["age"]) + (known and a["sex"] != b["sex"])


@pytest.mark.parametrize("function", [skips_none, skips_nan, skips_a_category])
def test_code_that_skips_missing_fields_is_checked_with_and_without_them(function):
    report = check(function, calls=CALLS)
    assert report["triangle"].verdict == "refuted"
    assert report.narrower["triangle"].verdict != "refuted"


def test_a_guard_against_missing_fields_does_not_invite_them():
    def guarded(a, b):
        if a["age"] is None or b["age"] is None:
            return 0
        return abs(a["age"] - b["age"]) + abs(a["pay"] - b["pay"])

    assert check(guarded, calls=CALLS)["triangle"].verdict == "proved"


def test_vectors_with_nan_are_asked_about_if_the_code_skips_it():
    assert "real(missing=True)" in repr(check(lambda x, y: np.nanmean(abs(x - y)), calls=CALLS))
    assert "missing" not in repr(check(lambda x, y: np.mean(abs(x - y)), calls=CALLS))


@pytest.mark.parametrize(("default", "verdict"), [(0.5, "refuted"), (9, "proved"), (0, "proved")])
def test_a_default_for_unknown_words_is_checked_if_it_is_a_distance(default, verdict):
    def apart(a, b):
        return abs(PLACES[a] - PLACES[b]) if a in PLACES and b in PLACES else default * (a != b)

    assert check(apart)["triangle"].verdict == verdict


def test_a_failure_on_unknown_words_comes_with_the_answer_on_the_known_ones():
    report = check(lambda a, b: abs(PLACES.get(a, -1) - PLACES.get(b, -1)))
    assert report.domain == "the 5 points of PLACES (two are unknown words)"
    assert report["separation"].verdict == "refuted"
    assert report.narrower["separation"].verdict == "proved"


def test_the_words_that_a_table_gives_are_points_too():
    report = check(lambda a, b: 0.2 if NEXT.get(a) == b or NEXT.get(b) == a else float(a != b))
    assert set(report["triangle"].witnesses[0].points) == {"big", "large", "huge"}


def test_unequal_lengths_get_both_answers():
    def charged(a, b):
        return sum(abs(u - v) for u, v in zip(a, b, strict=False)) + abs(len(a) - len(b))

    charged.__annotations__ = dict.fromkeys("ab", list[float])
    report = check(charged, calls=CALLS)
    assert (report["triangle"].verdict, report.narrower["triangle"].verdict) == (
        "refuted",
        "proved",
    )


def no_leap_years(a: date, b: date):
    return abs((a.year - b.year) * 365 + a.timetuple().tm_yday - b.timetuple().tm_yday)


def whole_years(a: date, b: date):
    a, b = sorted((a, b))
    return b.year - a.year - ((b.month, b.day) < (a.month, a.day))


def no_days(a: datetime, b: datetime):
    return abs(a - b).seconds


@pytest.mark.parametrize("function", [no_leap_years, whole_years, no_days])
def test_the_edges_of_the_calendar_are_tried(function):
    report = check(function, calls=CALLS)
    assert report["separation"].verdict == "refuted" and "random" not in repr(report)


def test_an_error_on_a_leap_day_is_found():
    def next_year(a: date, b: date):
        return abs(a.replace(year=a.year + 1) - b.replace(year=b.year + 1)).days

    assert "date(2020, 2, 29)" in repr(check(next_year, calls=CALLS))


def shared_keys(a: dict[str, float], b: dict[str, float]):
    return sum(abs(a[key] - b[key]) for key in a if key in b)


def log_ratio(a: Decimal, b: Decimal):
    return float(abs(a.ln() - b.ln()))


@pytest.mark.parametrize(
    ("function", "domain", "points"),
    [
        (shared_keys, "positive", "dicts that all have the same keys"),
        (log_ratio, "scalar(positive=True)", "Decimals"),
        (lambda a, b: abs(a - b).days, "whole(low=700000, high=700400)", "datetime"),
    ],
)
def test_a_suggested_domain_works_without_a_way_of_calling(function, domain, points):
    report = check(function, domain=domain, calls=CALLS)
    assert points in report.domain and not report.undefined
    assert report["triangle"].verdict != "refuted"
