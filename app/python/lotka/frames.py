"""DataFrames as the CSV files that the engine reads, and its CSV files as DataFrames."""

from __future__ import annotations

import io
import numbers
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# These hold the user's names, which stay text even if they look like numbers.
_NAME_COLUMNS = ("variant", "baseline", "source", "group")


def is_table(value: object) -> bool:
    """Tell a DataFrame, a Series, a matrix, or another library's table from other values."""
    return hasattr(value, "to_csv") or hasattr(value, "to_pandas") or getattr(value, "ndim", 0) == 2


def csv_of(table: Any) -> bytes:
    """Write a table so that Lotka's readers find in it what pandas has."""
    import pandas as pd

    frame = pd.DataFrame(table.to_pandas() if hasattr(table, "to_pandas") else table).copy()
    has_header = not isinstance(frame.columns, pd.RangeIndex)
    # An index that only counts the rows, perhaps after a filter, is no data.
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        unnamed = "time" if frame.index.dtype.kind in "mMf" else "id"
        names = [name or unnamed for name in frame.index.names]
        repeats_a_column = any(name in frame.columns for name in frame.index.names)
        frame = frame.rename_axis(names).reset_index(drop=repeats_a_column)
        has_header = True
    for position in range(frame.shape[1]):
        if (column := frame.iloc[:, position]).dtype.kind == "m":
            seconds = column.dt.total_seconds().map("{} s".format, na_action="ignore")
            frame.isetitem(position, seconds.to_numpy())
    # A header that is a number would be read as a row of data.
    frame.columns = pd.Index([_header_of(label) for label in frame.columns])
    return frame.to_csv(index=False, header=has_header, lineterminator="\n").encode()


def _header_of(label: object) -> str:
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
