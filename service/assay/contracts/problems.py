"""Why a contract, or a caller's inputs to it, can't be used."""

from dataclasses import dataclass

from assay.errors import AssayError

MAX_PROBLEMS = 50
"""The most that are reported at once. Finding the fix for each takes time."""


@dataclass(frozen=True)
class Problem:
    path: str
    """A JSON Pointer into what the user wrote."""
    message: str
    """What is wrong, and the fix."""

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Unusable(AssayError):
    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


class UnusableContract(Unusable):
    """No extraction could work under this contract."""


class InvalidInputs(Unusable):
    """The caller's `inputs` are not what the contract asks for."""
