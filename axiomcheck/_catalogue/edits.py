"""Distances between strings."""

from axiomcheck import domains
from axiomcheck._catalogue.registry import register


@register(domain=domains.strings())
def levenshtein(x: str, y: str) -> int:
    """The fewest insertions, deletions and substitutions that turn one string into another."""
    row = list(range(len(y) + 1))
    for i, a in enumerate(x, 1):
        above, row = row, [i]
        for j, b in enumerate(y, 1):
            row.append(min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a != b)))
    return row[-1]


@register(domain=domains.strings(), breaks=["triangle"])
def levenshtein_normalised(x: str, y: str) -> float:
    """Levenshtein distance divided by the length of the longer string."""
    return levenshtein(x, y) / max(len(x), len(y), 1)


@register(domain=domains.strings(), breaks=["triangle"])
def damerau_restricted(x: str, y: str) -> int:
    """Optimal string alignment: neighbours may also swap, but no part is edited twice."""
    cost = [[i + j for j in range(len(y) + 1)] for i in range(len(x) + 1)]
    for i, a in enumerate(x, 1):
        for j, b in enumerate(y, 1):
            cost[i][j] = min(cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a != b))
            if i > 1 and j > 1 and a == y[j - 2] and b == x[i - 2]:
                cost[i][j] = min(cost[i][j], cost[i - 2][j - 2] + 1)
    return cost[-1][-1]
