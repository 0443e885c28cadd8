"""A dict of columns, or a pandas or polars frame, as a file that the app can read."""

import warnings
from itertools import islice

import numpy as np

from blr_app.data.packed import pack
from blr_app.errors import InputError
from blr_core.model.columns import Data, Labels, column_of, names_of
from blr_tables import limits
from blr_tables.table import Column, quoted


def as_file(data: Data) -> bytes:
    """A column that cannot be fitted is left out with a warning, so that the rest can be used."""
    names, columns = names_of(data), []
    limits.check_shape(0, len(names))
    keys: Data = getattr(data, "columns", data)
    for name, key in zip(names, keys, strict=True):
        try:
            columns.append(column := _column(data, name, key))
        except (ValueError, TypeError) as error:
            warnings.warn(f"The column {quoted(name)} is left out. {error}", stacklevel=3)
            continue
        limits.check_shape(len(column.values), len(names))
        if len(column.values) != len(columns[0].values):
            raise InputError(
                f"{quoted(columns[0].name)} has {len(columns[0].values):,} values and"
                f" {quoted(name)} has {len(column.values):,}. Each needs one for every row."
            )
    if not columns or not len(columns[0].values):
        raise InputError("data has no rows to fit.")
    return pack(columns)


def _column(data: Data, name: str, key: object) -> Column:
    values = column_of(data, name)
    if isinstance(values, Labels):
        return Column(name, "text", values.codes, values.levels)
    if len(endless := np.flatnonzero(np.isinf(values))):
        raise InputError(f"Its row {endless[0] + 1} is infinite. Make that a number, or NaN.")
    known = np.flatnonzero(~np.isnan(values))
    first = next(islice(data[key], known[0], None)) if len(known) else None
    is_date = isinstance(first, np.datetime64) or hasattr(first, "isoformat")
    # A view, since a column makes its array read-only, and this one may be the caller's own.
    return Column(name, "date" if is_date else "number", values.view())
