"""The reader's one kind of error."""


class TableError(ValueError):
    """A file, or a column of it, that cannot be used. The message names the cause."""
