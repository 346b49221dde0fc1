"""A function is searched on the words and the whole numbers that its code mentions."""

import re

import numpy as np
import pytest

from axiomcheck import check

LIKED = {"good", "great"}
VECTORS = {"tiger": np.array([1.0, 0]), "horse": np.array([0, 1.0])}


def words_of(point):
    return point.split() if isinstance(point, str) else point


def lexicon(point):
    return sum(word in LIKED for word in words_of(point))


def table(point):
    return sum(VECTORS[word] for word in words_of(point) if word in VECTORS)


def pattern(point):
    return len(re.findall(r"\$\d+", " ".join(words_of(point))))


@pytest.mark.parametrize("embed", [lexicon, table, pattern])
@pytest.mark.parametrize("domain", ["strings", "strings(equal_length=True)", "tokens"])
def test_a_failure_on_the_codes_own_words_is_found(embed, domain):
    report = check(lambda x, y: np.sum((embed(x) - embed(y)) ** 2), domain=domain, calls=1000)
    assert report["triangle"].verdict == "refuted"


def test_words_outside_the_domain_are_not_tried():
    report = check(lambda x, y: (lexicon(x) - lexicon(y)) ** 2, domain='strings("xy")', calls=500)
    assert report["triangle"].verdict == "unrefuted"


def test_a_kernel_is_tried_on_them_too():
    def kernel(x, y):
        return np.exp(-0.1 * abs(lexicon(x) - lexicon(y)) ** 3)

    assert check(kernel, domain="strings", kernel=True, calls=1000)["psd"].verdict == "refuted"


PAIRS = {("big", "large"), ("huge", "large"), ("small", "tiny")}
GROUPS = [{"big", "large"}, {"large", "huge"}]


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: 0.2 if (a, b) in PAIRS or (b, a) in PAIRS else float(a != b),
        lambda a, b: (a != b) * (0.2 if any({a, b} <= group for group in GROUPS) else 1),
        lambda a, b: float(a != b and "?" not in (a, b)),
    ],
)
def test_synonyms_and_wildcards_are_tried_together(function):
    assert check(function, domain="strings", calls=1000)["triangle"].verdict == "refuted"


def test_a_modulus_is_tried_as_a_step():
    report = check(lambda a, b: abs(a % 1009 - b % 1009), domain="whole", calls=600)
    x, y = report["separation"].witnesses[0].points
    assert abs(x - y) == 1009
