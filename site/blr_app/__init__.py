"""The Panel app: state → analysis → views. `explore` puts it into a notebook or another app."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blr_site.component import Explorer as Explorer
    from blr_site.component import explore as explore
else:

    def __getattr__(name: str) -> object:
        """The component needs the built site and much of Panel, and a browser has neither."""
        if name not in ("Explorer", "explore"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from blr_site import component

        return getattr(component, name)
