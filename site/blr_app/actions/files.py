"""What the page can ask about files: how to read a table, and what to take away from a fit."""

from collections.abc import Iterator
from importlib import import_module

from blr_app.actions.request import Action, Changes, Query, Request
from blr_app.analysis import Analysis, Undefined
from blr_app.data.questions import reading_changes
from blr_app.errors import InputError
from blr_app.exports.pieces import Piece, stem
from blr_app.state import State
from blr_tables import limits


def _set_reading(analysis: Analysis, request: Request) -> Changes:
    return reading_changes(analysis.state, request)


def _pieces(analysis: Analysis, request: Request) -> Iterator[Piece]:
    # Imported here, so that a visit does not start by loading what few visits use.
    from blr_app.data.saved import head
    from blr_app.exports import predictions, script, weights

    match request["what"]:
        case "weights":
            yield from weights.weights(analysis)
        case "predictions":
            yield from predictions.for_fitted_rows(analysis)
        case "new_predictions":
            reading = State.parse(request.get("reading", ""))
            yield from predictions.for_second_table(
                analysis, request.pop("payload") or b"", reading
            )
        case "script":
            yield from script.script(analysis)
        case "report" | "report_with_rows":
            from blr_app.exports.report import report

            yield from report(analysis, request["what"] == "report_with_rows")
        case "latex_tables":
            from blr_app.exports.latex import tables

            yield from tables(analysis)
        case "latex_working":
            from blr_app.exports.latex import working

            yield from working(analysis)
        case "svg":
            from blr_app.exports.pictures import on_screen

            name = request["plot"]
            yield Piece(f"{stem(analysis.state)}-{name}.svg", on_screen(analysis, name).svg())
        case "work":
            yield Piece(f"{stem(analysis.state)}.blr", head(analysis.state, request["size"]))


def _export(analysis: Analysis, request: Request) -> object:
    """Start on `what`, or else go on. Return the next piece, or None after the last."""
    figure, under_way = request["figure"], request["exports"]
    pieces = _pieces(analysis, request) if "what" in request else under_way.pop(figure)
    try:
        piece = next(pieces, None)
    except Undefined as undefined:
        raise InputError(f"There is no fit to export. {undefined}") from None
    if piece is None:
        return None
    under_way[figure] = pieces
    return piece._asdict()


def _as_points(analysis: Analysis, request: Request) -> object:
    from blr_app.exports.points import as_points

    return as_points(analysis).text


def _identify(request: Request) -> object:
    from blr_app.data.saved import identify

    return identify(request["name"], request["payload"] or b"", request["state"])


def _preview(request: Request, fitted: Analysis | None = None) -> object:
    from blr_app.views.preview import of_a_draft

    draft = State.parse(request["state"])
    if "change" in request:
        draft = draft.changed(reading_changes(draft, request["change"]))
    return of_a_draft(request["name"], request["payload"] or b"", draft, fitted)


def _admit(request: Request) -> None:
    """Refuse a file by its size alone, and fetch the libraries that reading one takes."""
    limits.check_bytes(request["size"])
    for module in ("blr_tables.read", "blr_app.data.saved", "charset_normalizer"):
        import_module(module)


ACTIONS: dict[str, Action] = {
    "set_format": _set_reading,
    "set_reading": _set_reading,
}
QUERIES: dict[str, Query] = {
    "export": _export,
    "as_points": _as_points,
    "preview_second": lambda analysis, request: _preview(request, analysis),
}
WITHOUT_FIGURE = {"identify": _identify, "admit": _admit, "preview": _preview}
