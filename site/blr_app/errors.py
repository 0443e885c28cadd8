"""The errors whose messages are written for the person using the page."""

from blr_core.errors import ModelError
from blr_tables.errors import TableError


class InputError(ValueError):
    """A link, a typed value or a file that cannot be used. The message names the cause."""


REFUSALS = (InputError, TableError, ModelError)
