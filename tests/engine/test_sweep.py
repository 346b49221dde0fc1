import numpy as np
import pytest
from scipy.special import rel_entr

import axiomcheck
from axiomcheck._core.distance import Budget
from axiomcheck._engine.data import on_data
from axiomcheck._engine.examine import examine
from axiomcheck._engine.sweep import roundest, sweep
from axiomcheck._targets.resolving import resolve


def stretches(target, span, domain="real"):
    name = span.partition("=")[0]
    found = sweep(resolve(target, domain=domain, params=span), name, Budget(calls=500))
    return [(s.span.describe(name), s.verdict) for s in found.stretches["triangle"]]


def test_minkowski_turns_at_1():
    assert stretches("sum(abs(x-y)^p)^(1/p)", "p=0.3..3.7") == [
        ("0.3 ≤ p ≤ 0.9995", "refuted"),
        ("0.9995 < p < 1", "unrefuted"),
        ("1 ≤ p ≤ 3.7", "proved"),
    ]


def test_powers_of_the_jensen_shannon_divergence_turn_at_a_half():
    def power(x, y, a):
        return max(np.sum(rel_entr(x, (x + y) / 2) + rel_entr(y, (x + y) / 2)), 0) ** a

    assert stretches(power, "a=0.1..2", "simplex") == [
        ("0.1 ≤ a ≤ 0.5", "proved"),
        ("0.5 < a < 0.5005", "unrefuted"),
        ("0.5005 ≤ a ≤ 2", "refuted"),
    ]


@pytest.mark.parametrize("span", ["p=0.1..10000", "p=0.001..300"])
def test_over_a_wide_range_a_refuted_interval_ends_at_a_refuted_value(span):
    found = sweep(resolve("minkowski", params=span), "p", Budget(calls=1200))
    refuted, between, proved = found.stretches["triangle"]
    assert (refuted.verdict, between.verdict, proved.verdict) == ("refuted", "unrefuted", "proved")
    assert 0.99 < refuted.span.high < proved.span.low == 1
    assert not refuted.span.high_open


def test_a_black_box_is_never_proved_between_its_values():
    def power(x, y, a):
        return float(np.abs(np.fft.fft(x - y)).sum()) ** a

    assert stretches(power, "a=0.5..2") == [
        ("0.5 ≤ a < 1.001", "unrefuted"),
        ("1.001 ≤ a ≤ 2", "refuted"),
    ]


def test_a_failure_between_the_values_tried_is_not_called_proved():
    narrow = "sum(abs(x-y))^where(abs(a - 1.2345) < 0.0001, 2, 1)"
    assert "proved" not in dict(stretches(narrow, "a=1..2")).values()


@pytest.mark.parametrize(("span", "value"), [("a=0.3..30", 2), ("a=-7..900", 0.25)])
def test_a_refuted_interval_leaves_out_a_round_value_at_which_the_law_holds(span, value):
    power = resolve(f"abs(x-y)^(1 + min(abs(a - {value}), 1))", domain="scalar", params=span)
    found = sweep(power, "a", Budget(calls=400)).stretches["triangle"]
    assert [s.verdict for s in found if value in s.span] == ["proved"]
    assert found[0].verdict == found[-1].verdict == "refuted"


def test_a_sweep_of_data_agrees_with_a_check_at_the_same_values():
    points = np.random.default_rng(0).normal(size=(6, 2))
    found = axiomcheck.sweep("norm(x - y)^a", params="a=0.5..2", data=points)
    verdicts = set()
    for stretch in found["triangle"]:
        for a in filter(
            stretch.span.__contains__, np.linspace(stretch.span.low, stretch.span.high, 3)
        ):
            distance = on_data(resolve("norm(x - y)^a", params={"a": a}), points, None)
            verdicts.add((stretch.verdict, examine(distance, Budget())["triangle"].verdict))
    assert verdicts == {("proved", "proved"), ("unrefuted", "proved"), ("refuted", "refuted")}
    assert "Every case was checked" in repr(found)


def test_nothing_is_proved_where_the_function_gives_no_numbers():
    found = stretches("sqrt(p)*sum(abs(x-y))", "p=-1..3")
    assert found == [("-1 ≤ p < 0", "inconclusive"), ("0 ≤ p ≤ 3", "proved")]


@pytest.mark.parametrize(("low", "high", "value"), [(0.93, 1.2, 1), (0.41, 0.43, 0.42), (-3, 2, 0)])
def test_the_roundest_number_between_two(low, high, value):
    assert roundest(low, high) == value
