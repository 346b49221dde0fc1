"""Finds out what a function's points are, and how it takes them.

A `Distance` comes in. Out go a function of two plain points, its domain, and the `Binding` that
leads from those points to the call as the user writes it. Objects, dicts and spread scalars become
coordinates, so that the search and the prover need not know about them.

The evidence is, in this order: annotations (`standard.py`, `kinds.py`), what the code reads of a
point (`recording.py`), which sample points give numbers (`kinds.py`), and last of all the names of
arguments. The function's own name is never used. A `--domain` or `--call` is taken as given, and
whatever was guessed is shown with the options that repeat it. Start reading at `driver.py`.
"""

from axiomcheck._infer.binding import Binding
from axiomcheck._infer.driver import Inferred, infer, with_owner
from axiomcheck._infer.reporting import in_users_terms

__all__ = ["Binding", "Inferred", "in_users_terms", "infer", "with_owner"]
