"""The columns of a dict or a frame, as numbers or as labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from blr_core.arguments import Array
from blr_core.errors import ModelError, nearest, quoted


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of text. Each code is a place in `levels`, and NaN is missing."""

    codes: Array
    levels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.codes)


Column = Array | Labels
Data = Any  # A mapping from names to columns, or a pandas or polars frame.


def names_of(data: Data) -> list[str]:
    if not hasattr(data, "keys") and not hasattr(data, "columns"):
        raise ModelError(
            f"data must be a dict of columns, or a pandas or polars frame, and is a"
            f" {type(data).__name__}."
        )
    return [str(key) for key in _keys(data)]


def column_of(data: Data, name: str, position: int | None = None) -> Column:
    """Return a column by name. Dates become decimal years, and True and False 1 and 0."""
    names = names_of(data)
    if name not in names:
        raise ModelError(f"There is no column {quoted(name)}. {nearest(name, names)}", position)
    given = data[_keys(data)[names.index(name)]]
    if isinstance(given, Labels):
        return given
    # NumPy would turn a list of texts with a NaN among them into the text "nan".
    array = np.atleast_1d(np.asarray(given, object if isinstance(given, list | tuple) else None))
    if array.ndim > 1 or array.dtype.kind in "cm":
        raise ModelError(f"{quoted(name)} must be one column of real numbers, dates or texts.")
    if np.any(mask := getattr(given, "_mask", False)):
        array = np.where(mask, None, array.astype(object))  # type: ignore[call-overload]
    order = getattr(getattr(given, "dtype", None), "categories", None)
    if array.dtype.kind == "M":
        return _years(array)
    if array.dtype.kind in "biuf" and order is None:
        return array.astype(np.float64, copy=False)
    return _from_items(name, array.tolist(), order)


def label(value: object) -> str:
    """Return the name of a level, which is the same for 2 and 2.0."""
    number = isinstance(value, int | float | np.number)
    return repr(float(value) + 0.0).removesuffix(".0") if number else str(value)  # type: ignore[arg-type]


def values_of(column: Column) -> Array:
    return column.codes if isinstance(column, Labels) else column


def as_labels(column: Column) -> Labels:
    """Read numbers as groups, in rising order."""
    if isinstance(column, Labels):
        return column
    there = ~np.isnan(column)
    codes = np.full(len(column), np.nan)
    values, codes[there] = np.unique(column[there], return_inverse=True)
    return Labels(codes, tuple(map(label, values.tolist())))


def _keys(data: Data) -> list[object]:
    return list(data.keys() if hasattr(data, "keys") else data.columns)


def _is_missing(item: object) -> bool:
    return item is None or type(item).__name__ == "NAType" or item != item


def _from_items(name: str, items: list[Any], order: Any) -> Column:
    if order is None and set(map(type, items)) <= {float, int, bool, type(None)}:
        return np.array(items, dtype=np.float64)
    distinct = set(items)
    if missing := set(filter(_is_missing, distinct)):
        items = [None if item in missing else item for item in items]
        distinct -= missing
    if not hasattr(order, "to_list"):
        if distinct and all(hasattr(item, "isoformat") for item in distinct):
            return _years(np.array(items, dtype="datetime64[us]"))
        texts = sorted(item for item in distinct if isinstance(item, str))
        if not texts:
            return np.array([np.nan if item is None else float(item) for item in items])
        if len(texts) < len(distinct):
            raise ModelError(
                f"{quoted(name)} mixes numbers with text such as {quoted(texts[0])}."
                " Make it one or the other, with None for a missing value."
            )
        levels = texts
    else:
        levels = [label(item) for item in order.to_list()]
    places = {level: float(place) for place, level in enumerate(levels)}
    codes = {item: places[label(item)] for item in distinct} | {None: np.nan}
    return Labels(np.fromiter(map(codes.get, items), float), tuple(levels))


def _years(dates: Any) -> Array:
    year = dates.astype("datetime64[Y]")
    start, end = year.astype("datetime64[us]"), (year + 1).astype("datetime64[us]")
    years: Array = 1970 + year.astype(np.int64) + (dates - start) / (end - start)
    return years
