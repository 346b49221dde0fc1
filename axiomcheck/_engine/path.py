"""Trace, prove, search, and put the findings together."""

from axiomcheck._certify.match import match
from axiomcheck._core.distance import Distance, Effort, Progress
from axiomcheck._core.findings import Result
from axiomcheck._core.subject import Subject
from axiomcheck._search import sample_pairs, search, settle_domain
from axiomcheck._search.sources import settings
from axiomcheck._symbolic import Untraceable, trace
import numpy as np


def examine(distance: Distance, effort: Effort, progress: Progress | None = None) -> Result:
    subject, params = Subject(distance.function, effort, progress), distance.params
    domain, notes = settle_domain(subject, distance.domain, params)
    try:
        formula = trace(distance.function, domain._shape(), params)
        pairs = sample_pairs(domain, effort.seed, 200)
        match(subject, domain, formula, zip(pairs, settings(params, np.random.default_rng(0))))
    except Untraceable:
        formula = None
    found = search(subject, domain, params, formula, (), effort, progress)
    return Result(
        distance.name, domain.describe(), found.findings, params, distance.doc, distance.setup,
        formula and formula.math, formula.reading if formula else (), found.calls, found.searched,
        found.undefined, (*notes, *found.notes),
    )
