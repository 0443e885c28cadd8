"""The errors whose messages are written for the person using the page."""

from blr_core.errors import ModelError
from blr_tables.errors import TableError


class InputError(ValueError):
    """A link, a typed value or a file that cannot be used. The message names the cause."""


class KeyRefusal(InputError):
    """A key's value that cannot be used. `on_the_page` says so without naming the key."""

    def __init__(self, in_a_link: str, on_the_page: str) -> None:
        super().__init__(in_a_link)
        self.on_the_page = on_the_page


REFUSALS = (InputError, TableError, ModelError)
