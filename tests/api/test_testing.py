import subprocess
import sys
from importlib.metadata import distribution
from xml.etree import ElementTree

import pytest

from axiomcheck import assert_metric

USERS_TESTS = """
    import random

    from axiomcheck import assert_metric, axiom_tests

    POINTS = [0, 1, 2]

    def squared(x, y):
        return (x - y) ** 2

    def test_assertion():
        assert_metric(squared, domain=POINTS)

    test_plain = axiom_tests(squared, domain=POINTS)
    test_known = axiom_tests(squared, domain=POINTS, breaks=["triangle", "symmetry"])
    test_class = axiom_tests(squared, domain=POINTS, expect="semimetric")
    test_erratic = axiom_tests(lambda x, y: random.random(), domain=POINTS, breaks="triangle")
    test_holed = axiom_tests(lambda x, y: abs(x - y) * x / x, domain=POINTS)
    test_misused = axiom_tests(squared, domain="reel", breaks="triangle")
"""


def test_assert_metric_follows_the_expectation():
    def squared(x, y):
        return (x - y) ** 2

    assert_metric(squared, domain=[0, 1])
    assert_metric(squared, domain=[0, 1, 2], expect="semimetric")
    assert_metric(squared, domain=[0, 1, 2], breaks="triangle")
    with pytest.raises(AssertionError, match="x = 0   y = 1   z = 2"):
        assert_metric(squared, domain=[0, 1, 2])
    with pytest.raises(AssertionError, match="declared to fail"):
        assert_metric(squared, domain=[0, 1], breaks="triangle")
    with pytest.raises(AssertionError, match="not proved"):
        assert_metric("levenshtein", require_proof=True, calls=200)
    with pytest.raises(AssertionError, match="inconclusive"):
        assert_metric("levenshtein", timeout=1e-9)


def test_in_a_users_pytest_run(shell):
    shell.write("test_theirs.py", USERS_TESTS)
    command = [sys.executable, "-m", "pytest", "-q", "--junit-xml", "out.xml"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    outcomes = {
        case.get("name"): next((part.get("type", part.tag) for part in case), "passed")
        for case in ElementTree.parse("out.xml").iter("testcase")
    }
    expected = {
        "test_assertion": "failure",
        "test_plain[symmetry]": "passed",
        "test_plain[triangle]": "failure",
        "test_plain[defined]": "passed",
        "test_known[triangle]": "pytest.xfail",
        "test_known[symmetry]": "failure",
        "test_class[triangle]": "pytest.skip",
        "test_erratic[triangle]": "failure",
        "test_holed[defined]": "failure",
        "test_misused[triangle]": "failure",
    }
    assert {name: outcomes[name] for name in expected} == expected
    assert "x = 0   y = 1   z = 2" in printed
    assert "testing.py" not in printed


def test_an_unrelated_pytest_run_loads_nothing_of_ours():
    assert {point.group for point in distribution("axiomcheck").entry_points} == {"console_scripts"}
