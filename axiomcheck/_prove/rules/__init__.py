"""The rules, in the order in which they are tried: the plain and the cheap first."""

from axiomcheck._prove.derivation import Rule
from axiomcheck._prove.rules import (
    angles,
    branches,
    combinations,
    differences,
    hyperbolic,
    kernels,
    ptolemy,
    quotients,
    rewriting,
    solved,
    steinhaus,
    transforms,
)

RULES: tuple[Rule, ...] = (
    differences.one_point,
    differences.pull_back,
    differences.even_power,
    combinations.power,
    combinations.scale,
    combinations.maximum,
    combinations.total,
    combinations.absolute,
    branches.special_cases,
    branches.parameter_branch,
    angles.angle,
    hyperbolic.hyperbolic,
    transforms.concave_transform,
    transforms.preserving_transform,
    kernels.inner_product,
    rewriting.gathered,
    differences.gauge,
    quotients.circle,
    steinhaus.steinhaus,
    ptolemy.ptolemy,
    solved.few_coordinates,
    kernels.negative_type,
    quotients.sign_quotient,
    rewriting.root_of_square,
    rewriting.one_fraction,
    rewriting.rewritten,
)
# Too dear to try on every part, so only tried on a whole formula.
LAST_RESORTS: tuple[Rule, ...] = (rewriting.written_out,)
