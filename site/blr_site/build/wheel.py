"""The package's build backend: Hatchling's, with the built site added to a wheel.

An editable install builds nothing, and so does not wait for the libraries that a build needs.
"""

import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from hatchling.build import *  # noqa: F403 - Every hook but the one below.
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:  # type: ignore[no-redef]
    """Building the site runs the app, so it needs what the app needs."""
    return list(tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]["dependencies"])


class CarrySite(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        for name in ("docs", "examples"):  # For a site that is built after the wheel is installed.
            build_data["force_include"][name] = f"blr_site/manual/{name}"
        if not shutil.which("node"):  # The library is still of use, and the command says why not.
            self.app.display_warning("Node.js was not found, so this wheel holds no built site.")
            return
        sys.path[:0] = [self.root, str(Path(self.root, "site"))]
        from blr_site.build.contents import site_files
        from blr_site.build.output import write

        folder = Path(self.scratch.name)
        write(files := site_files(), folder)
        build_data["force_include"] |= {
            str(folder / name): f"blr_site/built/{name}" for name in files
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
