"""What a user expects of a distance, and how a result compares."""

from dataclasses import dataclass
from enum import IntEnum

from axiomcheck._core.axioms import AXIOMS, CLASSES
from axiomcheck._core.errors import InputError
from axiomcheck._core.findings import Result, Verdict


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    OPEN = 3
    BUG = 4


@dataclass(frozen=True)
class Surprise:
    exit: Exit
    axiom: str | None
    message: str


@dataclass(frozen=True)
class Expectation:
    expect: str = "metric"
    breaks: tuple[str, ...] = ()
    allow_undefined: bool = False
    require_proof: bool = False

    def __post_init__(self) -> None:
        if self.expect not in CLASSES:
            raise InputError(f"Unknown class {self.expect!r}. Choose from {', '.join(CLASSES)}.")
        for key in self.breaks:
            if key not in AXIOMS:
                raise InputError(f"Unknown axiom {key!r}. Choose from {', '.join(AXIOMS)}.")

    def requires(self, axiom: str) -> bool:
        return axiom not in CLASSES[self.expect] and axiom not in self.breaks

    def surprises(self, result: Result) -> list[Surprise]:
        found = []
        for key, finding in result.findings.items():
            title, verdict = finding.axiom.title, finding.verdict
            if not self.requires(key) and key not in self.breaks:
                continue
            if verdict is Verdict.INCONCLUSIVE:
                found.append(Surprise(Exit.OPEN, key, f"{title} is inconclusive"))
            elif key in self.breaks:
                if verdict is not Verdict.REFUTED:
                    message = f"{title} is declared to fail, but is {verdict}"
                    found.append(Surprise(Exit.FAILED, key, message))
            elif verdict is Verdict.REFUTED:
                found.append(Surprise(Exit.FAILED, key, f"{title} is refuted"))
            elif verdict is Verdict.UNREFUTED and self.require_proof:
                found.append(Surprise(Exit.OPEN, key, f"{title} is not proved"))
        if result.undefined and not self.allow_undefined:
            found.append(Surprise(Exit.FAILED, None, "it is undefined on a legal input"))
        return found
