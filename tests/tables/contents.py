"""A table as plain Python values, for comparing with what a test wrote."""

import math


def contents(table):
    """Return each column's numbers or labels by name, with None where a value is missing."""
    return {
        column.name: [
            None if math.isnan(value) else column.levels[int(value)] if column.levels else value
            for value in column.values.tolist()
        ]
        for column in table.columns
    }
