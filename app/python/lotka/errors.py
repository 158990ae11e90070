"""What can go wrong, as exceptions and warnings."""

from __future__ import annotations

import os
import re
import sys
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lotka.results import Results

#: The name that stands for the file of a scenario that is a dict.
DICT_NAME = "<scenario>"


@dataclass(frozen=True)
class Problem:
    """One fault or doubt, with its place. The message has the cause and the fix."""

    message: str
    file: str = ""
    #: Lines and columns count from 1, and are 0 if unknown.
    line: int = 0
    column: int = 0
    #: The keys that lead to the setting at fault.
    path: tuple[str, ...] = ()

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{max(self.column, 1)}" if self.line else self.file
        return f"{place}: {self.message}" if place else self.message


class Error(Exception):
    """The base of Lotka's exceptions."""


class InputError(Error, ValueError):
    """A scenario, a file, an argument or a policy's answer is at fault.

    `problems` lists every fault that was found.
    """

    def __init__(self, problems: list[Problem] | str | BaseException) -> None:
        super().__init__(problems)
        self.problems = problems if isinstance(problems, list) else [Problem(str(problems))]

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RunError(InputError):
    """Runs of a study failed. `results` has the others, and these in its table "failures"."""

    results: Results


class StaleError(Error, RuntimeError):
    """Something was used after its moment: a VM after its run, or a run after its end."""


class BudgetSpent(Error):
    """A search has no evaluation left. If `plan` lets it pass, the best plan so far runs."""


class LotkaWarning(UserWarning):
    """Something that `lotka-cli` would warn of."""


def in_python_terms(message: str) -> str:
    """Spell the options of `lotka-cli` in a message as the arguments that they are here."""
    message = re.sub(r"--(resume|replace|cloudlets)\b", r"\1=True", message)
    return message.replace("--set", "set").replace(os.path.join(os.getcwd(), DICT_NAME), DICT_NAME)


def problem_from_engine(
    message: str, file: str, line: int, column: int, path: list[str]
) -> Problem:
    """Make a problem of the engine's fit for Python."""
    return Problem(in_python_terms(message), in_python_terms(file), line, column, tuple(path))


def warn(message: object) -> None:
    """Give a LotkaWarning at the line of the user's that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == "lotka":
        frame, level = frame.f_back, level + 1
    warnings.warn(str(message), LotkaWarning, stacklevel=level)


def add_note(error: BaseException, note: str) -> None:
    """Add a line to the exception's traceback, as `add_note` does from Python 3.11."""
    vars(error).setdefault("__notes__", []).append(note)
