"""What a study, a tuning and a sensitivity study give."""

from __future__ import annotations

import difflib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lotka import _core, frames
from lotka.errors import InputError, StaleError
from lotka.scenario import INPUTS, Request, StrPath

if TYPE_CHECKING:
    import pandas as pd

# These grow with the cloudlets, and so stay on disk until they are asked for.
_LARGE_FILES = ("cloudlets.csv", "requests.csv", "answers.csv")


def read_table(name: str, files: Iterable[str], csv_of: Callable[[str], bytes]) -> pd.DataFrame:
    """Read the table `name` among `files`. `csv_of` gives nothing for one that has no rows."""
    stem = name.removesuffix(".csv")
    known = [file.removesuffix(".csv") for file in files]
    if stem not in known:
        near = difflib.get_close_matches(stem, known, n=1)
        fix = f"did you mean {near[0]!r}?" if near else "choose one of " + ", ".join(known)
        raise InputError(f"there is no table {name!r}; {fix}")
    if csv := csv_of(f"{stem}.csv"):
        return frames.frame_of(csv)
    if stem == "cloudlets" or (stem == "requests" and not csv_of("cloudlets.csv")):
        raise InputError("these results have no row for each cloudlet; run with cloudlets=True")
    import pandas as pd

    return pd.DataFrame()


def _stamp_of(file: Path) -> tuple[int, int, int]:
    status = file.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


class Results:
    """The tables of a study, as DataFrames that are equal to its CSV files.

    `print(results)` gives the summary and the verdicts that `lotka-cli` prints. Get one
    from `lotka.run` or `lotka.open`.
    """

    def __init__(
        self, outcome: _core.Outcome, folder: StrPath | None, request: Request | None = None
    ) -> None:
        self._outcome: _core.Outcome | None = outcome
        self._text = ""
        self._request = request
        #: Where its files are, if they were written.
        self.folder = None if folder is None or outcome.in_memory else Path(folder).absolute()
        self._frames: dict[str, pd.DataFrame] = {}
        # Another study may replace the folder's files, so they are read now.
        self._csv: dict[str, bytes] = {}
        self._stamps: dict[str, tuple[int, int, int]] = {}
        if self.folder:
            self._stamps["manifest.yaml"] = _stamp_of(self.folder / "manifest.yaml")
            for file in _core.table_files():
                if not _core.holds_table(self.folder, file):
                    continue
                if file in _LARGE_FILES:
                    self._stamps[file] = _stamp_of(self.folder / file)
                else:
                    self._csv[file] = (self.folder / file).read_bytes()

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each run, with every metric."""
        return self.table("runs")

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each case and metric, with its mean and its 95% interval."""
        return self.table("summary")

    @property
    def comparison(self) -> pd.DataFrame:
        """A row for each case and metric, against the first variant, with the verdict."""
        return self.table("comparison")

    def table(self, name: str) -> pd.DataFrame:
        """Get a table by its file's name, such as "timeline", "decisions" or "cloudlets".

        One that the study has no rows for is empty.
        """
        if name not in self._frames:
            self._frames[name] = read_table(name, _core.table_files(), self._csv_of)
        return self._frames[name]

    def save(self, folder: StrPath, *, replace: bool = False) -> None:
        """Write the folder that `out` would have, which the window and `lotka figures` open.

        A folder that holds another study is refused, unless `replace` is true.
        """
        if self.folder:
            _core.copy_results(self._unchanged("manifest.yaml").parent, folder, replace)
            return
        if self._outcome is None or self._request is None:
            raise StaleError(
                "these results are a copy, which cannot be saved; give their study out"
            )
        self._request.write_tables(Path(folder, INPUTS))
        self._outcome.save(folder, replace)

    def __getstate__(self) -> dict[str, object]:
        """Leave the engine's objects behind, so that results can pass between processes."""
        csv = (
            self._csv if self.folder else {file: self._csv_of(file) for file in _core.table_files()}
        )
        return vars(self) | {"_outcome": None, "_request": None, "_csv": csv, "_text": str(self)}

    def __str__(self) -> str:
        return self._outcome.text if self._outcome else self._text

    def __repr__(self) -> str:
        return str(self)

    def _csv_of(self, file: str) -> bytes:
        if self._outcome and not self.folder:
            return self._outcome.table(file)
        return (
            self._unchanged(file).read_bytes() if file in self._stamps else self._csv.get(file, b"")
        )

    def _unchanged(self, name: str) -> Path:
        assert self.folder is not None
        file = self.folder / name
        if not os.path.exists(file) or _stamp_of(file) != self._stamps[name]:
            raise StaleError(
                f"{file} was replaced or moved since these results; open the folder again"
            )
        return file


class _Findings:
    """Tables that are held as CSV, and the report that `lotka-cli` prints with them."""

    def __init__(self, tables: dict[str, bytes], report: str) -> None:
        self._tables = tables
        self._report = report

    def table(self, name: str) -> pd.DataFrame:
        """Get a table by its file's name, such as "front" or "wins"."""
        return read_table(name, self._tables, self._tables.__getitem__)

    def __str__(self) -> str:
        return self._report

    def __repr__(self) -> str:
        return self._report


class Tuning(_Findings):
    """The settings that a search found for each variant. Get one from `lotka.tune`.

    `print(tuning)` gives the report that `lotka-cli tune` prints.
    """

    def __init__(self, scenario: dict[str, Any], tables: dict[str, bytes], report: str) -> None:
        super().__init__(tables, report)
        #: The scenario with those settings, to pass to `lotka.run`.
        self.scenario = scenario

    @property
    def tuned(self) -> pd.DataFrame:
        """Each variant's best setting, with its figures on replications that are new to it."""
        return self.table("tuned")

    @property
    def trials(self) -> pd.DataFrame:
        """A row for each setting that was tried."""
        return self.table("trials")


class Sensitivity(_Findings):
    """How the variants fare in nearby worlds. Get one from `lotka.sensitivity`.

    `print(sensitivity)` gives the report that `lotka-cli sensitivity` prints.
    """

    @property
    def indices(self) -> pd.DataFrame:
        """Sobol's first and total index for each variant, metric and setting."""
        return self.table("indices")

    @property
    def wins(self) -> pd.DataFrame:
        """The share of the worlds in which each variant is best on each metric."""
        return self.table("wins")

    @property
    def worlds(self) -> pd.DataFrame:
        """A row for each run, with its world's settings and its metrics."""
        return self.table("worlds")
