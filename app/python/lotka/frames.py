"""DataFrames as the CSV files that the engine reads, and its CSV files as DataFrames."""

from __future__ import annotations

import io
import numbers
from typing import TYPE_CHECKING, Any

from lotka.errors import warn

if TYPE_CHECKING:
    import pandas as pd

# These hold the user's names, which stay text even if they look like numbers.
_NAME_COLUMNS = ("variant", "baseline", "source", "group", "service", "operation")


def is_table(value: object) -> bool:
    """Tell a DataFrame, a Series, an array, or another library's table from other values."""
    return hasattr(value, "to_pandas") or getattr(value, "ndim", 0) in (1, 2)


def csv_of(table: Any, setting: str) -> bytes:
    """Write a table so that Lotka's readers find in it what pandas has."""
    import pandas as pd

    frame = pd.DataFrame(table.to_pandas() if hasattr(table, "to_pandas") else table)
    columns = [(_header_of(label), frame.iloc[:, i].array) for i, label in enumerate(frame.columns)]
    of_index = []
    for level in range(frame.index.nlevels):
        values = frame.index.get_level_values(level)
        if values.name is None and pd.api.types.is_integer_dtype(values):
            _warn_if_times(values, setting)
        elif values.name is None or values.name not in frame.columns:
            unnamed = "time" if values.dtype.kind in "mMf" else "key" if level else "id"
            of_index.append(
                (_header_of(unnamed if values.name is None else values.name), values.array)
            )
    written = pd.DataFrame(
        {i: _as_cells(values) for i, (_, values) in enumerate(of_index + columns)}
    )
    has_header = bool(of_index) or not isinstance(frame.columns, pd.RangeIndex)
    header = [name for name, _ in of_index + columns] if has_header else False
    return written.to_csv(index=False, header=header, lineterminator="\n").encode()


def _warn_if_times(index: pd.Index[int], setting: str) -> None:
    """Doubt an index that counts rows, and so is left out, if it could be times instead."""
    if len(index) > 2 and len(steps := (index[1:] - index[:-1]).unique()) == 1 and steps[0] > 1:
        warn(
            f"the DataFrame of {setting}: its index has no name, so it is left out; if it holds "
            "times, name it, as with rename_axis('time_s'), and if not, use reset_index(drop=True)"
        )


def _as_cells(values: Any) -> pd.Series[Any]:
    import pandas as pd

    column = pd.Series(values)
    if column.dtype.kind == "m":
        return column.dt.total_seconds().map("{} s".format, na_action="ignore")
    return column


def _header_of(label: object) -> str:
    """Name a column. A header that is a number would be read as a row of data."""
    if isinstance(label, tuple):
        return " ".join(map(str, label)).strip()
    return f"column {label}" if isinstance(label, numbers.Number) else str(label)


def frame_of(csv: bytes) -> pd.DataFrame:
    """Read a table of results, with exact numbers and with texts as they were given."""
    import pandas as pd

    frame = pd.read_csv(
        io.BytesIO(csv),
        dtype=dict.fromkeys(_NAME_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
        low_memory=False,
    )
    # The files have an apostrophe before text that a spreadsheet would run.
    if b"'" in csv:
        for name in frame.columns:
            if pd.api.types.infer_dtype(frame[name]) == "string":
                frame[name] = frame[name].str.removeprefix("'")
    return frame
