"""Distances that are hard to judge: rare or slight failures, and true metrics with noisy floats.

The truths are model-labelled. A `needle` breaks the axiom named, and may break others. A `sound`
distance keeps every axiom over the reals, except those that it `lacks`.
"""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from axiomcheck._core.axioms import AXIOMS


class Case(NamedTuple):
    function: Callable
    domain: str
    fails: str | None = None
    holds: tuple[str, ...] = ()


NEEDLES: list[Case] = []
SOUND: list[Case] = []
BOX = "real(dim=4, low=-100, high=100)"
WORDS = 'strings(alphabet="abcdefghijklmnopqrstuvwxyz", max_size=20)'
single = np.float32


def needle(domain, fails="triangle"):
    return lambda function: NEEDLES.append(Case(function, domain, fails))


def sound(domain, lacks=""):
    holds = tuple(key for key in AXIOMS if key != lacks)
    return lambda function: SOUND.append(Case(function, domain, holds=holds))


def with_eigenvalue(least, dim):
    axes = np.linalg.qr(np.random.default_rng(dim).normal(size=(dim, dim)))[0]
    return axes * np.append(least, np.linspace(1, 3, dim - 1)) @ axes.T


def edits(x, y, substitution=lambda a, b: a != b):
    row = list(range(len(y) + 1))
    for i, a in enumerate(x, 1):
        above, row = row, [i]
        for j, b in enumerate(y):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + substitution(a, b)))
    return row[-1]


def entropy(p):
    return -np.sum(p[p > 0] * np.log2(p[p > 0]))


INDEFINITE, ILL_CONDITIONED = with_eigenvalue(-1e-3, 24), with_eigenvalue(1e-12, 10)
PROJECTION = np.random.default_rng(0).normal(size=(11, 12))


@needle(BOX)
def one_part_in_a_billion(x, y):
    return norm(x - y) ** (1 + 1e-9)


@needle(BOX, "symmetry")
def slightly_uphill(x, y):
    return norm(x - y) * (1 + 1e-9 * (x[0] > y[0]))


@needle(BOX, "identity")
def guarded_root(x, y):
    return np.sqrt(np.sum((x - y) ** 2) + 1e-20)


@needle(BOX)
def rounded_to_nine_places(x, y):
    return round(float(norm(x - y)), 9)


@needle("real(dim=16, low=0, high=1)")
def narrow_band(x, y):
    return norm(x - y) * (1.02 if 0.3 < norm(x - y) < 0.303 else 1)


@needle("real(dim=24, low=-1, high=1)")
def indefinite_matrix(x, y):
    return np.sqrt(abs((x - y) @ INDEFINITE @ (x - y)))


@needle("real(dim=12, low=-1, high=1)", "separation")
def projected(x, y):
    return np.abs(PROJECTION @ x - PROJECTION @ y).sum()


@needle("real(dim=200, low=-1, high=1)", "separation")
def one_coordinate_dropped(x, y):
    return norm(np.delete(x - y, 117))


@needle("real(dim=2, low=0, high=100)", "separation")
def hour_of_day(x, y):
    hours = abs(x[0] - y[0]) % 24
    return min(hours, 24 - hours) + abs(x[1] - y[1])


@needle("real(dim=2, low=0, high=100)")
def toll_zone(x, y):
    inside = any(61 < p[0] < 65 and 20 < p[1] < 24 for p in (x, y))
    return norm(x - y) * (1.2 if inside else 1)


@needle("sphere(dim=384)")
def cosine_of_embeddings(x, y):
    return float(1 - x.astype(single) @ y.astype(single))


@needle("simplex(dim=20)")
def hellinger_overpowered(x, y):
    return norm(np.sqrt(x) - np.sqrt(y)) ** 1.001


@needle("sets(universe=40, min_size=1)")
def tversky(x, y):
    return len(x ^ y) / (len(x ^ y) + 1.02 * len(x & y))


@needle(WORDS)
def cheap_confusions(x, y):
    return edits(x, y, lambda a, b: 0.2 if {a, b} in ({"m", "n"}, {"n", "r"}) else a != b)


@needle(WORDS)
def edits_per_letter(x, y):
    return edits(x, y) / max(len(x), len(y), 1)


@sound("real(dim=3, low=-1e9, high=1e9)")
def euclidean(x, y):
    return np.sqrt(np.sum((x - y) ** 2))


@sound("real(dim=16, low=-1e6, high=1e6)")
def manhattan(x, y):
    return np.abs(x - y).sum()


@sound("real(dim=8, low=-100, high=100)")
def dot_products_in_float32(x, y):
    x, y = x.astype(single), y.astype(single)
    return float(np.sqrt(max(x @ x + y @ y - 2 * x @ y, 0)))


@sound("sphere(dim=16)")
def angle(x, y):
    return np.arccos(np.clip(x @ y, -1, 1))


@sound("sphere(dim=8)")
def angle_in_float16(x, y):
    return float(np.arccos(np.clip(x.astype(np.float16) @ y.astype(np.float16), -1, 1)))


@sound("sphere(dim=64)")
def stored_in_float16(x, y):
    x, y = (v.astype(np.float16).astype(single) for v in (x, y))
    return math.sqrt(max(2 - 2 * float(x @ y), 0))


@sound("real(dim=128, low=-1, high=1)")
def subtracted_in_float16(x, y):
    return float(norm((x.astype(np.float16) - y.astype(np.float16)).astype(single)))


@sound("simplex(dim=5)")
def root_of_entropies(x, y):
    return math.sqrt(max(entropy((x + y) / 2) - (entropy(x) + entropy(y)) / 2, 0))


@sound(BOX)
def saturating(x, y):
    return norm(np.tanh(x) - np.tanh(y))


@sound("real(dim=3, low=0, high=0.001)")
def underflowing(x, y):
    return np.sum(np.abs(x - y) ** 100) ** 0.01


@sound("real(dim=10, low=-1, high=1)")
def ill_conditioned_matrix(x, y):
    return np.sqrt(abs((x - y) @ ILL_CONDITIONED @ (x - y)))


@sound("sets(universe=100)")
def vanishing_weights(x, y):
    return sum(2.0**-e for e in x | y) - sum(2.0**-e for e in x & y)


@needle("real(dim=6, low=-50, high=50)")
def smooth_maximum(x, y):
    gaps = np.abs(x - y)
    return float(np.logaddexp.reduce(40 * gaps) - math.log(len(x))) / 40


@sound("real(dim=5, low=0, high=10)")
def weights_from_the_pair(x, y):
    return np.sum(np.abs(x - y) * (1 + 1e-4 * np.minimum(x, y)))


@needle("real(dim=12, low=-1, high=1)")
def best_of_three_shifts(x, y):
    return min(norm(x - np.roll(y, k)) + 0.5 * abs(k) for k in (-1, 0, 1))


@needle("real(dim=32, low=-10, high=10)", "symmetry")
def early_abandon(x, y):
    totals = np.cumsum(np.abs(x - y))
    return totals[-1] if totals[15] < 250 + x[0] else totals[15] * 2


@needle("real(dim=3, low=0, high=255)")
def red_mean_colours(x, y):
    red, (dr, dg, db) = (x[0] + y[0]) / 2, x - y
    return math.sqrt((2 + red / 256) * dr**2 + 4 * dg**2 + (2 + (255 - red) / 256) * db**2)


@needle("sphere(dim=6)")
def polynomial_arccos(x, y):
    c = min(abs(x @ y), 1.0)
    near = math.sqrt(1 - c) * (1.5707288 - 0.2121144 * c + 0.074261 * c**2 - 0.0187293 * c**3)
    return near if x @ y >= 0 else math.pi - near


@needle("simplex(dim=8)", "separation")
def rare_bins_merged(x, y):
    return np.abs(np.where(x < 0.002, 0, x) - np.where(y < 0.002, 0, y)).sum()


@needle(WORDS)
def prefix_bonus(x, y):
    return edits(x, y) * (0.45 if len(x) > 3 and x[:4] == y[:4] else 1)


@needle("permutations(size=9)")
def displacement_with_grace(x, y):
    moves = np.abs(x - y)
    return float(np.where(moves > 6, moves + 0.5, moves).sum())


@sound("real(dim=4, low=-30, high=30)")
def heron_mean_of_norms(x, y):
    gap = x - y
    return ((np.abs(gap).sum() + 1e7) + (norm(gap) - 1e7)) / 3


@sound("real(dim=9, low=-5, high=5)")
def frobenius_by_traces(x, y):
    a, b = x.reshape(3, 3), y.reshape(3, 3)
    return math.sqrt(abs(np.trace(a.T @ a) + np.trace(b.T @ b) - 2 * np.trace(a.T @ b)))


@sound("sphere(dim=3)", lacks="separation")
def sine_between_lines(x, y):
    return math.sqrt(max(1 - float(single(x @ y)) ** 2, 0))


@sound("simplex(dim=6)")
def triangular_discrimination(x, y):
    both = x + y > 0
    return math.sqrt(max(2 - 4 * np.sum(x[both] * y[both] / (x + y)[both]), 0))


@sound("real(dim=2, low=0.001, high=1000)")
def thompson_in_float32(x, y):
    return float(np.abs(np.log(x.astype(single)) - np.log(y.astype(single))).max())


@sound("real(dim=5, low=-40, high=40)")
def laplacian_kernel(x, y):
    return math.sqrt(2 * (1 - np.prod(np.exp(-np.abs(x - y) / 1e5))))


@sound("real(dim=2, low=-1e4, high=1e4)")
def polar_law_of_cosines(x, y):
    r, s, turn = math.hypot(*x), math.hypot(*y), math.atan2(*x) - math.atan2(*y)
    return math.sqrt(max(r * r + s * s - 2 * r * s * math.cos(turn), 0))


@sound("real(dim=3, low=-1000, high=1000)")
def stereographic_angle(x, y):
    u, v = (np.append(2 * p, p @ p - 1) / (p @ p + 1) for p in (x, y))
    return math.acos(max(-1, min(1, u @ v)))


@sound("sets(universe=50, min_size=1)")
def root_of_weighted_jaccard(x, y):
    def weight(part):
        return np.sum(np.log(np.array(list(part), single) + 2))

    return math.sqrt(max(1 - weight(x & y) / weight(x | y), 0))


@sound(WORDS, lacks="separation")
def bigram_chord(x, y):
    def profile(word):
        pairs = [ord(a) * 31 + ord(b) for a, b in itertools.pairwise(f"^{word}$")]
        counts = np.bincount(np.array(pairs) % 97, minlength=97).astype(single)
        return counts / norm(counts)

    return math.sqrt(max(2 - 2 * float(profile(x) @ profile(y)), 0))


# The rest, ten of each kind, were written once the search was tuned, as a test of the tuning.


@needle("real(dim=2, low=-500, high=500)")
def fast_hypot(x, y):
    short, long = np.sort(np.abs(x - y))
    return long + 0.428 * short**2 / long if long > 50 else math.hypot(short, long)


@needle("real(dim=10, low=0, high=1)")
def discount_for_agreement(x, y):
    return np.abs(x - y).sum() * (1 - 1e-5 * np.sum(x == y))


@needle("real(dim=512, low=-1, high=1)")
def screened_by_a_prefix(x, y):
    rough = norm(x[:16] - y[:16]) * math.sqrt(32)
    return rough if rough > 35 else norm(x - y)


@needle("real(dim=7, low=-20, high=20)", "symmetry")
def scaled_by_the_query(x, y):
    return norm(x - y) / (1 + 1e-10 * x @ x)


@needle("real(dim=3, low=0, high=1000)", "separation")
def packed_into_one_key(x, y):
    return abs((x - y) @ [1e6, 1e3, 1]) / 1e6


@needle("sphere(dim=24)")
def arc_by_its_series(x, y):
    chord = norm(x - y)
    return chord + chord**3 / 23.9 if chord < 0.2 else 2 * math.asin(min(chord / 2, 1))


@needle("simplex(dim=16)", "identity")
def smoothed_hellinger(x, y):
    return norm(np.sqrt(x + 1e-12) - np.sqrt(y))


@needle("sets(universe=300)", "separation")
def hashed_into_a_byte(x, y):
    return len({e % 256 for e in x} ^ {e % 256 for e in y})


@needle(WORDS)
def doubled_letters_are_cheap(x, y):
    squeezed = ("".join(letter for letter, _ in itertools.groupby(word)) for word in (x, y))
    return edits(x, y) * (0.3 if len(set(squeezed)) == 1 else 1)


@needle("permutations(size=12)")
def cut_at_the_top_three(x, y):
    return np.abs(x - y).sum() * (1 if set(x[:3]) & set(y[:3]) else 1.05)


@sound("real(dim=6, low=-100, high=100)")
def by_running_variance(x, y):
    gap = (x - y).astype(single)
    return math.sqrt(len(gap) * float(np.var(gap) + np.mean(gap) ** 2))


@sound("real(dim=8, low=-10, high=10)")
def gram_matrix_expanded(x, y):
    gram = np.vander(np.linspace(0.1, 1, 8)).T @ np.vander(np.linspace(0.1, 1, 8)) + np.eye(8)
    return math.sqrt(abs(x @ gram @ x - 2 * x @ gram @ y + y @ gram @ y))


@sound("real(dim=3, low=0, high=50)")
def polynomial_kernel(x, y):
    return math.sqrt(max((x @ x + 1) ** 3 + (y @ y + 1) ** 3 - 2 * (x @ y + 1) ** 3, 0))


@sound("real(dim=2, low=0.01, high=100)")
def half_plane_in_float32(x, y):
    x, y = x.astype(single), y.astype(single)
    return float(np.arccosh(1 + np.sum((x - y) ** 2) / (2 * x[1] * y[1])))


@sound("real(dim=1, low=-10, high=10)")
def normal_probabilities(x, y):
    return abs(math.erfc(x[0]) - math.erfc(y[0])) ** 0.5


@sound("sphere(dim=4)", lacks="separation")
def projectors_by_traces(x, y):
    a, b = np.outer(x, x).astype(single), np.outer(y, y).astype(single)
    return math.sqrt(max(2 - 2 * float(np.trace(a @ b)), 0))


@sound("simplex(dim=30)")
def earth_mover_in_float32(x, y):
    return float(np.abs(np.cumsum(x, dtype=single) - np.cumsum(y, dtype=single)).sum())


@sound("real(dim=5, low=-1000, high=1000)")
def bounded_by_a_reciprocal(x, y):
    return 1 - 1 / (1 + 1e-9 * norm(x - y))


@sound("sets(universe=80)")
def chance_of_any_difference(x, y):
    return 1 - float(np.prod([single(1 - 1e-3 / (e + 1)) for e in x ^ y], dtype=single))


@sound("permutations(size=25)")
def root_of_spearman(x, y):
    return math.sqrt(max(1 - np.corrcoef(x, y, dtype=single)[0, 1], 0))
