import os
from pathlib import Path

import pytest

from blr_site.build import tools
from blr_site.build.contents import site_files
from blr_site.build.library import library, package_files
from blr_site.build.output import write


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """The built site, in $BLR_TEST_SITE if that is set. Processes share the build's cache."""
    folder = Path(os.environ.get("BLR_TEST_SITE") or tmp_path_factory.mktemp("site"))
    write(site_files(), folder)
    return folder


@pytest.fixture
def run_in_pyodide(tmp_path):
    """Run a Python file, or a text, as the browser would, and return what it printed.

    It has the site's libraries, blr_core and blr_app, and sees `tmp_path` as /work.
    An exception there is a BuildError here.
    """

    def run(script):
        code = script.read_text("utf-8") if isinstance(script, Path) else script
        (tmp_path / "script.py").write_text(code, "utf-8")
        start = "exec(compile(open('/work/script.py').read(), 'script.py', 'exec'))"
        files = package_files("blr_core") | package_files("blr_tables") | package_files("blr_app")
        return tools.run_python("run the script", start, tmp_path, library(), files)

    return run
