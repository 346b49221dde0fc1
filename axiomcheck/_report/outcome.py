"""A result beside what was expected of it, and the exit code that follows."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from axiomcheck._core.expectation import Exit, Expectation, Surprise
from axiomcheck._core.findings import Result

_GRAVEST_FIRST = (Exit.BUG, Exit.USAGE, Exit.FAILED, Exit.OPEN)


@dataclass(frozen=True)
class Outcome:
    result: Result
    expectation: Expectation = field(default_factory=Expectation)
    error: Surprise | None = None  # why the check did not finish; its verdicts are inconclusive

    @property
    def surprises(self) -> list[Surprise]:
        return [self.error] if self.error else self.expectation.surprises(self.result)

    @property
    def exit(self) -> Exit:
        return gravest(surprise.exit for surprise in self.surprises)


def gravest(codes: Iterable[Exit]) -> Exit:
    seen = set(codes)
    return next((code for code in _GRAVEST_FIRST if code in seen), Exit.OK)
