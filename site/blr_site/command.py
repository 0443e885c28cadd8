"""The `blr-explorer` command."""

import argparse
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path

from blr_site.build.contents import site_files
from blr_site.build.deploys import previous_assets
from blr_site.build.export import exported_page
from blr_site.build.output import write
from blr_site.course import marking
from blr_site.course.pages import COURSE
from blr_site.course.watch import Watch
from blr_site.errors import BuildError
from blr_site.pyodide.archive import Files
from blr_site.server import listen

USUAL_PORT = 8000
USUAL_FOLDER = Path("_site")


def build(options: argparse.Namespace) -> Files:
    files = site_files(options.lessons)
    write(previous_assets(files, options.out) | files, options.out)
    print(f"Built the site in {options.out} ({sum(map(len, files.values())) / 1e6:.1f} MB).")
    return files


def serve(options: argparse.Namespace) -> None:
    watch = Watch(options.lessons, options.out)
    port = USUAL_PORT if options.port is None else options.port
    try:
        server = listen(options.out, port, watch.refresh)
    except BuildError:
        if options.port is not None:
            raise
        server = listen(options.out, 0, watch.refresh)
    with server:
        watch.files = build(options)
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Serving at {address} (Ctrl+C stops it)", flush=True)
        if options.open:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def export(options: argparse.Namespace) -> None:
    if options.out.suffix.lower() not in (".html", ".htm"):
        raise BuildError(f"A browser would not open {options.out}. End --out with .html.")
    page = exported_page(options.state, [options.site] if options.site else [Path(), USUAL_FOLDER])
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_bytes(page)
    print(f"Wrote {options.out} ({len(page) / 1e6:.1f} MB).")


def mark(options: argparse.Namespace) -> None:
    outputs = [path.resolve() for path in (options.out, options.key) if path]
    if any(path.suffix.lower() != ".csv" for path in outputs) or len(set(outputs)) < len(outputs):
        raise BuildError("Give --out and --key different names that end with .csv.")
    homework = marking.homework_in(options.lessons or COURSE, options.homework)
    papers, refused = marking.mark_folder(options.folder, homework, outputs)
    for name, reason in refused.items():
        print(f"Not marked: {name!r}. {reason}", file=sys.stderr)
    if not papers:
        raise BuildError(f'{options.folder} holds no answers to "{homework.name}".')
    for path, table in ((options.out, marking.gradebook), (options.key, marking.answer_key)):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(table(papers))
            print(f"Wrote {path}.")
    print(f"Marked {len(papers)} of {len(papers) + len(refused)} files.")


def _parser() -> argparse.ArgumentParser:
    site = argparse.ArgumentParser(add_help=False)
    site.add_argument(
        "--out", type=Path, default=USUAL_FOLDER, metavar="DIR", help="the site's folder (_site)"
    )
    site.add_argument(
        "--lessons", type=Path, metavar="DIR", help="your own lessons, in place of the course"
    )
    parser = argparse.ArgumentParser(prog="blr-explorer", description="Build BLR Explorer's site.")
    commands = parser.add_subparsers(required=True, dest="command")
    commands.add_parser("build", parents=[site], help="write the site").set_defaults(run=build)
    serving = commands.add_parser("serve", parents=[site], help="build, serve and open the site")
    serving.add_argument("--port", type=int, metavar="N", help=f"{USUAL_PORT} if free, else any")
    serving.add_argument("--no-open", dest="open", action="store_false", help="open no browser")
    serving.set_defaults(run=serve)
    exporting = commands.add_parser("export", help="write one file that runs with no network")
    exporting.add_argument("state", nargs="?", default="", metavar="STATE", help="or a whole link")
    exporting.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    exporting.add_argument(
        "--site", type=Path, metavar="DIR", help="where data= starts from (here, then _site)"
    )
    exporting.set_defaults(run=export)
    marker = commands.add_parser(
        "mark",
        help="turn handed-in homework into a gradebook",
        epilog="Homework suits practice, and not examination: the page can work out the answers.",
    )
    marker.add_argument("folder", type=Path, metavar="FOLDER", help="the files handed in")
    marker.add_argument("--lessons", type=Path, metavar="DIR", help="the course that set it")
    marker.add_argument("--homework", metavar="NAME", help="its page, if the course has several")
    marker.add_argument(
        "--out", type=Path, default=Path("grades.csv"), metavar="FILE.csv", help="(grades.csv)"
    )
    marker.add_argument("--key", type=Path, metavar="FILE.csv", help="write an answer key too")
    marker.set_defaults(run=mark)
    return parser


def main(arguments: list[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except (BuildError, OSError) as error:
        sys.exit(f"blr-explorer: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
