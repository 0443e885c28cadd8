"""The reader's errors."""


class TableError(ValueError):
    """A file, or a column of it, that cannot be used. The message names the cause."""


class NotATable(TableError):
    """Text that does not look like a table, unless its header or its separator is given."""


class OtherFile(TableError):
    """Neither text nor a sound workbook, so that no choice of how to read it would help."""
