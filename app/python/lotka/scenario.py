"""Scenarios as Python gives them: a path or a dict, with edits, DataFrames and policies."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import hashlib
import numbers
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from lotka import _core, frames
from lotka.errors import DICT_NAME, InputError, Problem
from lotka.policy import GivenPolicy, PolicyMaker, has_hooks

StrPath = str | os.PathLike[str]
#: The path of a YAML file or of a folder of results, or what such a file would hold.
Scenario = StrPath | Mapping[str, Any]
#: Settings as the engine takes them, with every value as text.
Plain = str | list["Plain"] | dict[str, "Plain"] | None

#: The folder, within one of results, that keeps the DataFrames of its study.
INPUTS = "inputs"
_DEEPEST = 32


def load(path: StrPath) -> dict[str, Any]:
    """Read a scenario file as a dict, to change it and pass it to `run`.

    The names of its files become absolute, so the dict holds in any folder.
    """
    scenario: dict[str, Any] = typed(_core.load(_file_of(path)))
    return scenario


def typed(plain: Plain) -> Any:
    """Turn texts into numbers and truths, wherever those read back as the same text."""
    if isinstance(plain, dict):
        return {key: typed(value) for key, value in plain.items()}
    if isinstance(plain, list):
        return [typed(item) for item in plain]
    if plain in ("true", "false"):
        return plain == "true"
    if plain is None or not re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?", plain):
        return plain
    return int(plain) if re.fullmatch(r"-?\d+", plain) else float(plain)


def _file_of(path: StrPath) -> Path:
    return Path(path) / "manifest.yaml" if os.path.isdir(path) else Path(path)


@dataclasses.dataclass(frozen=True)
class Table:
    """A DataFrame that stands for a file."""

    #: The path of its setting.
    setting: str
    #: Its file's name. It has a hash of the content, so it never replaces another.
    name: str
    csv: bytes
    given: object


class Request:
    """A scenario with its edits and its policies, as the engine reads it.

    Its DataFrames are files only within `staged`.
    """

    def __init__(
        self,
        scenario: Scenario,
        edits: Mapping[str, Any] | None,
        policies: Mapping[str, PolicyMaker] | None,
    ) -> None:
        if not isinstance(scenario, (str, os.PathLike, Mapping)):
            raise TypeError(f"a scenario is a path or a dict, not {type(scenario).__name__}")
        if not isinstance(edits or {}, Mapping) or not isinstance(policies or {}, Mapping):
            raise TypeError("set and policies are dicts, such as set={'replications': 20}")
        self._given = scenario, edits or {}
        self._named = policies or {}
        self._makers = dict(self._named)
        # The engine reads these four.
        self.file = Path.cwd() / DICT_NAME if isinstance(scenario, Mapping) else _file_of(scenario)
        self.tree: Plain = None
        self.edits: dict[str, Plain] = {}
        self.policies: dict[str, GivenPolicy] = {}
        #: By the name that the scenario has for each.
        self.tables: dict[str, Table] = {}
        self._tables_folder = ""

    @contextlib.contextmanager
    def staged(self, results: StrPath | None = None) -> Iterator[None]:
        """Write the DataFrames, for good if there is a folder of `results`.

        Problems that are raised meanwhile name a DataFrame by its setting.
        """
        with contextlib.ExitStack() as stack:
            base = os.path.realpath(self.file.parent)
            if results is None:
                temporary = stack.enter_context(tempfile.TemporaryDirectory(prefix="lotka-"))
                self._tables_folder = os.path.join(temporary, INPUTS)
            else:  # A relative name stays right when the results are moved.
                self._tables_folder = os.path.relpath(os.path.realpath(Path(results, INPUTS)), base)
            scenario, edits = self._given
            self.tree = self.plain(scenario) if isinstance(scenario, Mapping) else None
            self.edits = self._plain_entries(edits, ())
            self.policies = {str(name): GivenPolicy(name, m) for name, m in self._makers.items()}
            self.write_tables(Path(base, self._tables_folder))
            try:
                yield
            except InputError as error:
                error.problems[:] = self.explained(error.problems)
                raise

    def write_tables(self, folder: Path) -> None:
        """Write each DataFrame's file."""
        for table in self.tables.values():
            file = folder / table.name
            if not file.is_file() or file.read_bytes() != table.csv:
                folder.mkdir(parents=True, exist_ok=True)
                file.write_bytes(table.csv)

    def explained(self, problems: Iterable[Problem]) -> list[Problem]:
        """Name each DataFrame by its setting, and a line of its file by the row."""
        return [self._explained(problem) for problem in problems]

    def _explained(self, problem: Problem) -> Problem:
        for name, table in self.tables.items():
            title = f"the DataFrame of {table.setting}"
            message = problem.message.replace(str(self.file.parent / name), title)
            problem = dataclasses.replace(problem, message=message.replace(name, title))
            if os.path.basename(problem.file) == table.name:
                row = f", row {problem.line - 2} from 0" if problem.line > 1 else ""
                message = re.sub(r"^row [\d,]+, ", "", problem.message)
                problem = Problem(message, title + row, path=problem.path)
        return problem

    def restored(self, settings: Any) -> Any:
        """Put the DataFrames and the classes back in place of their names."""
        if isinstance(settings, dict):
            entries = {key: self.restored(value) for key, value in settings.items()}
            for key in (key for key in settings if key.rpartition(".")[2] == "kind"):
                name = key.removesuffix("kind") + "name"
                maker = self._makers.get(str(settings.get(name)))
                if settings[key] == "python" and maker and settings[name] not in self._named:
                    entries[key] = maker
                    del entries[name]
            return entries
        if isinstance(settings, list):
            return [self.restored(item) for item in settings]
        by_name = {table.name: table.given for table in self.tables.values()}
        return (
            by_name.get(os.path.basename(settings), settings)
            if isinstance(settings, str)
            else settings
        )

    def plain(self, value: Any, path: tuple[str, ...] = ()) -> Plain:
        """Turn a setting into texts. A DataFrame becomes a file's name, and a class a policy."""
        setting = ".".join(path)
        if len(path) > _DEEPEST:
            raise InputError(
                f"{setting[:60]}...: it is past the limit of {_DEEPEST} levels; nest less"
            )
        if frames.is_table(value) and re.search(r"(^|\.)file(\.\d+)?$", setting):
            return self._file_for(value, setting)
        if getattr(value, "ndim", None) is not None and hasattr(value, "tolist"):
            value = value.tolist()
        if value is None or isinstance(value, str):
            return value if value is None else str.__str__(value)
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, numbers.Real):
            return str(int(value)) if isinstance(value, numbers.Integral) else repr(float(value))
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, datetime.date):
            return value.isoformat()
        if isinstance(value, Mapping):
            return self._plain_entries(value, path)
        if isinstance(value, (list, tuple, range)):
            return [self.plain(item, (*path, str(i))) for i, item in enumerate(value)]
        if callable(value) or has_hooks(value):
            return {"kind": "python", "name": self._name_for(value)}
        wanted = "it as a file" if frames.is_table(value) else "a number, a text, a list or a dict"
        raise InputError(f"{setting}: a {type(value).__name__} is no setting here; give {wanted}")

    def _plain_entries(self, entries: Mapping[Any, Any], path: tuple[str, ...]) -> dict[str, Plain]:
        plain: dict[str, Plain] = {}
        for key, value in ((str(key), value) for key, value in entries.items()):
            if key.rpartition(".")[2] == "kind" and (callable(value) or has_hooks(value)):
                plain[key] = "python"
                plain[key.removesuffix("kind") + "name"] = self._name_for(value)
            else:
                plain[key] = self.plain(value, (*path, key))
        return plain

    def _file_for(self, value: object, setting: str) -> str:
        csv = frames.csv_of(value, setting)
        name = f"table-{hashlib.sha256(csv).hexdigest()[:16]}.csv"
        file = os.path.join(self._tables_folder, name)
        self.tables.setdefault(file, Table(setting, name, csv, value))
        return file

    def _name_for(self, maker: Any) -> str:
        own = getattr(getattr(maker, "func", maker), "__name__", type(maker).__name__)
        name = stem = own if own.isidentifier() else "policy"
        for number in range(2, len(self._makers) + 3):
            if self._makers.setdefault(name, maker) is maker:
                break
            name = f"{stem} {number}"
        return name
