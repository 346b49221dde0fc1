"""A failure on a guessed domain is checked again on the narrower domains that may be meant."""

import json
import math

import numpy as np
import pytest

from axiomcheck import assert_metric, check

CALLS = 600


def hellinger(p, q):
    return np.linalg.norm(np.sqrt(p) - np.sqrt(q))


def bray_curtis(x, y):
    return np.abs(x - y).sum() / (x + y).sum()


def overlap(a, b):
    shared = max(0, min(a[1], b[1]) - max(a[0], b[0]))
    return 1 - shared / (a[1] - a[0] + b[1] - b[0] - shared)


def squared(x, y):
    return ((x - y) ** 2).sum()


def forgetful(a, b):
    return math.hypot(a[0] - b[0], a[1] - b[1], 0 * a[2] * b[2])


def guarded(x, y):
    if (x < 0).any() or (y < 0).any():
        raise ValueError("an entry is negative")
    return hellinger(x, y)


def guarded_too_little(x, y):
    if (x < -100).any() or (y < -100).any():
        raise ValueError("an entry is far too negative")
    return np.abs(x**2 - y**2).sum()


def unguarded(x, y):
    return sum(abs(math.sqrt(a) - math.sqrt(b)) for a, b in zip(x, y, strict=True))


def hexagonal(a, b):
    q, r = a[0] - b[0], a[1] - b[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def wrapped(row1, column1, row2, column2):
    down, across = abs(row1 - row2), abs(column1 - column2)
    return min(down, 3 - down) + min(across, 6 - across)


def ring(a: int, b: int):
    return min(abs(a - b), 100 - abs(a - b))


def clockwise(a: int, b: int):
    return b - a if b >= a else b - a + 64


def board(p, q):
    across, down = abs(p[0] - q[0]), abs(p[1] - q[1])
    return min(across, 20 - across) + min(down, 30 - down)


def narrower(report):
    return json.loads(report.to_json())["results"][0]["narrower"]


def test_the_report_leads_with_both_answers_and_the_option():
    report = check(hellinger, calls=CALLS)
    first, second, choice = repr(report).split("\n")[:3]
    assert "on real vectors" in first
    assert "on non-negative vectors" in second
    assert '--domain "nonnegative"' in choice
    assert "## On non-negative vectors" in report.to_markdown()
    assert report.undefined
    assert not report.narrower.undefined
    assert {finding.verdict for finding in report.narrower.values()} == {"proved"}


def test_a_guess_never_passes_alone():
    with pytest.raises(AssertionError, match='--domain "nonnegative"'):
        assert_metric(hellinger, calls=CALLS)


def test_it_narrows_again_while_that_helps():
    found = narrower(check(bray_curtis, calls=CALLS))
    assert (found["option"], found["class"], found["undefined"]) == ("simplex", "metric", [])
    (wider,) = found["wider"]
    assert (wider["option"], wider["class"]) == ("nonzero(low=0)", "semimetric")


@pytest.mark.parametrize(
    ("function", "option"),
    [(hexagonal, "integers(dim=2)"), (wrapped, "integers(dim=2, low=0, high=[2, 5])")],
)
def test_a_distance_between_cells_is_checked_on_its_grid(function, option):
    report = check(function, calls=CALLS)
    assert report["triangle"].verdict == "refuted"
    assert (narrower(report)["option"], narrower(report)["class"]) == (option, "metric")


@pytest.mark.parametrize(
    ("function", "option", "kind"),
    [
        (ring, "whole(low=0, high=99)", "metric"),
        (clockwise, "whole(low=0, high=63)", "quasimetric"),
    ],
)
def test_the_period_of_a_ring_is_measured(function, option, kind):
    found = narrower(check(function, calls=10_000))
    assert (found["option"], found["class"]) == (option, kind)


@pytest.mark.parametrize("function", [clockwise, board])
def test_no_fix_is_a_constant_or_for_points_that_were_not_meant(function):
    assert "Fix:" not in repr(check(function, calls=CALLS))


def test_a_field_of_a_record_may_be_meant_to_be_non_negative():
    report = check(lambda a, b: abs(a["n"] ** 2 - b["n"] ** 2) + (a["k"] != b["k"]), calls=CALLS)
    assert report["separation"].verdict == "refuted"
    found = narrower(report)
    assert found["option"] == "records({'n': scalar(low=0), 'k': ['a', 'b', 'c']})"
    assert (found["domain"], found["class"]) == ("dicts with n, k, where n ≥ 0", "metric")


def test_an_interval_starts_before_it_ends():
    assert narrower(check(overlap, calls=CALLS))["option"] == "intervals"


@pytest.mark.parametrize(
    ("function", "domain"), [(squared, None), (forgetful, None), (hellinger, "real")]
)
def test_no_domain_is_offered_for_a_real_fault_or_a_chosen_domain(function, domain):
    assert check(function, domain=domain, calls=CALLS).narrower is None


def test_points_that_the_function_refuses_are_left_out():
    report = check(guarded, calls=CALLS)
    assert report.domain.startswith("non-negative")
    assert not report.undefined
    assert '--domain "nonnegative"' in report.notes[0]


@pytest.mark.parametrize("function", [guarded_too_little, unguarded])
def test_an_accidental_error_or_a_weaker_check_is_no_refusal(function):
    report = check(function, calls=CALLS)
    assert report.domain.startswith("real")
    assert report.narrower.domain.startswith("non-negative")


def test_the_run_of_whole_numbers_that_the_function_accepts_is_measured():
    def months(a: int, b: int):
        if not (1 <= a <= 12 and 1 <= b <= 12):
            raise ValueError
        return min(abs(a - b), 11 - abs(a - b))

    report = check(months)
    assert report.domain == "whole numbers from 1 up to 12"
    assert report["separation"].verdict == "refuted"


def test_a_measured_run_keeps_its_negative_numbers():
    def offsets(a: int, b: int):
        if not (-12 <= a <= 12 and -12 <= b <= 12):
            raise ValueError
        return abs(abs(a) - abs(b))

    report = check(offsets)
    assert report.domain == "whole numbers from -12 up to 12"
    assert report["separation"].verdict == "refuted"


def test_a_kernel_whose_feature_distance_alone_is_stationary_gets_a_narrower_domain():
    report = check(lambda x, y: np.minimum(x, y).sum(), kernel=True)
    assert report.narrower.domain.startswith("non-negative")
    assert report.narrower["psd"].verdict == "proved"


def cut_off(x, y):
    r = np.linalg.norm(x - y)
    return np.exp(-r * r / 2) if r < 3 else 0.0


@pytest.mark.parametrize("kernel", [cut_off, lambda s, t: max(0, 1 - abs(s - t) / 365) ** 0.9])
def test_a_kernel_of_the_difference_gets_no_domain_or_fix_that_hides_its_failure(kernel):
    report = check(kernel, kernel=True)
    assert report["psd"].verdict == "refuted"
    assert report.narrower is None and "Fix:" not in repr(report)


def test_no_root_is_offered_where_two_steps_of_no_length_add_up():
    def colours(a, b):
        hue = abs(a[0] - b[0])
        return math.hypot(min(hue, 360 - hue) / 180, a[1] - b[1], a[2] - b[2])

    assert "sqrt(d)" not in repr(check(colours))
