"""What the site holds."""

import json
from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from blr_site.build import tools
from blr_site.build.assets import Asset, asset, assets, assets_in
from blr_site.build.carried import carried
from blr_site.build.deploys import with_versions
from blr_site.build.licences import notices
from blr_site.build.manual import manual_files
from blr_site.build.offline import with_offline
from blr_site.course.figures import FOLDER
from blr_site.course.pages import course_files
from blr_site.pyodide.archive import Files

WEB = tools.HERE / "web"
EXPORT_FORMAT = json.loads((WEB / "export" / "format.json").read_bytes())
# An exported file and a Panel component may run at any address, even one that has no folder.
_NOWHERE = {"import.meta.url": '"blr:/"'}
_templates = Environment(loader=FileSystemLoader(WEB), autoescape=True, undefined=StrictUndefined)


def render(template: str, **context: object) -> bytes:
    return _templates.get_template(template).render(context).encode()


def _script(entry: str, packed: dict[str, Asset], **define: str) -> bytes:
    listing = {name: {"path": one.path, "size": len(one.content)} for name, one in packed.items()}
    return tools.esbuild(
        WEB / entry,
        format="esm",
        loader={".css": "text", ".html": "text"},
        define={"BLR_ASSETS": json.dumps(listing), **define},
    )


def site_assets() -> dict[str, Asset]:
    """The assets, and as one more of them the template of an exported file."""
    if carried():
        return assets_in(carried())
    packed = assets()
    script = _script("export/main.js", packed, **_NOWHERE).decode()
    template = render(
        "export/template.html",
        # esbuild escapes a script's end tag, but not the "<!--" that can hide the real one.
        script=script.replace("<!--", "<\\x21--"),
        style=tools.esbuild(WEB / "export" / "export.css").decode(),
        icon="data:image/svg+xml;base64," + b64encode((WEB / "icon.svg").read_bytes()).decode(),
        notices=notices(),
        slot=EXPORT_FORMAT["slot"],
    )
    return packed | {"template": asset("template", template)}


def site_files(lessons: Path | None = None) -> Files:
    """Every file of the site, by its path: those that the wheel carries, or else built anew."""
    if carried() and not lessons:
        return dict(carried())
    course = course_files(lessons)  # First, so that a mistake in a lesson is reported at once.
    return with_course(carried() or _from_source(), course)


def with_course(site: Files, course: Files) -> Files:
    """The site with these lessons in place of any that it had."""
    kept = {name: content for name, content in site.items() if not name.startswith(FOLDER)}
    return with_offline(with_versions(kept | course))


def _from_source() -> Files:
    """All but the lessons. Further pages join here."""
    manual = manual_files()  # First, so that a broken link is reported at once.
    packed = site_assets()
    return {
        **manual,
        "help.css": tools.esbuild(WEB / "help" / "help.css"),
        **{one.path: one.content for one in packed.values()},
        "icon.svg": (WEB / "icon.svg").read_bytes(),
        "page.css": tools.esbuild(WEB / "page.css"),
        "embed.css": tools.esbuild(WEB / "embed" / "embed.css"),
        "embed.js": tools.esbuild(WEB / "embed" / "embed.js", format="iife"),
        "blr.js": _script("blr.js", packed),
        "component.js": _script("component/main.js", packed, **_NOWHERE),
        # What lessons share stands in the root, where no file of an author's can clash with it.
        "lesson.css": tools.esbuild(WEB / "lessons" / "lesson.css", external=["*.woff2"]),
        "still.css": tools.esbuild(WEB / "lessons" / "still.css"),
        "lesson.js": tools.esbuild(WEB / "lessons" / "lesson.js", format="esm"),
        "STIXTwoMath.woff2": (WEB / "lessons" / "STIXTwoMath.woff2").read_bytes(),
        "licences.html": render("licences.html", notices=notices()),
        **{name: render(name) for name in ("embed.html", "index.html")},
    }
