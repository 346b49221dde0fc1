"""The prover, which derives the axioms from a formula.

A traced formula and the ranges of its parameters come in. For each law that was asked about, either
a proof with its scope and numbered steps goes out, or the reason that there is none. The prover
never calls the function and never refutes anything: failing to find a proof says nothing about the
law. Every side condition of a rule is shown for the whole domain, in exact arithmetic. Floating
point is used only to abandon an attempt, or to guess something that is then checked exactly.

For example, take sqrt(Σᵢ (xᵢ − yᵢ)²). Each |xᵢ − yᵢ| is a pseudometric, so its square is a
pseudometric raised to the power 2, which we call its degree. By Minkowski's inequality the sum also
has degree 2, and the square root halves that to 1. A degree of at most 1 gives the triangle
inequality.

`rules` has the rules for the metric axioms, and `definiteness` those for kernels, negative type,
Euclidean distances and ultrametrics. `conditions` shows their side conditions, `conclusions` turns
what they derive into a proof of each law, `framing` adds its first steps and its scope, and
`writing` numbers the steps.
"""

from axiomcheck._prove.conclusions import prove, prove_in_low_dimensions

__all__ = ["prove", "prove_in_low_dimensions"]
