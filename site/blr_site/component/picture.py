"""The still picture that a saved notebook or page shows, where there is no Python to answer."""

from base64 import b64encode
from uuid import uuid4

from blr_app.analysis import Analysis
from blr_app.exports.pictures import Picture, pictures
from blr_site.build.contents import render


def as_html(analysis: Analysis, mark: str = "") -> str:
    return _html(pictures(analysis), mark)


def _html(plots: list[Picture], mark: str) -> str:
    """Each plot is an <img>, since Jupyter strips SVG from a notebook that is not trusted."""
    images = [(b64encode(plot.svg().encode()).decode(), plot.description) for plot in plots]
    return render("component/picture.html", images=images, mark=mark).decode()


class NotebookPicture:
    """An output of its own beside the component, which hides it for as long as Python answers."""

    def __init__(self, analysis: Analysis) -> None:
        from IPython.display import display  # Only a notebook has it.

        self.mark = f"blr-picture-{uuid4().hex}"
        self._state = analysis.state
        self._output = display(self._formats(analysis), raw=True, display_id=True)  # type: ignore[no-untyped-call]

    def update(self, analysis: Analysis) -> None:
        if analysis.state != self._state:
            self._state = analysis.state
            self._output.update(self._formats(analysis), raw=True)

    def _formats(self, analysis: Analysis) -> dict[str, str]:
        """What cannot show HTML, such as a conversion to PDF, gets the first plot."""
        plots = pictures(analysis)
        first = {"image/svg+xml": plots[0].svg()} if plots else {}
        words = " ".join(plot.description for plot in plots)
        return {"text/html": _html(plots, self.mark), "text/plain": words} | first
