"""Keeps a served site in step with its lessons."""

import threading
from contextlib import suppress
from pathlib import Path

from blr_site.build.contents import with_course
from blr_site.build.output import write
from blr_site.course.pages import COURSE, course_files
from blr_site.pyodide.archive import Files


class Watch:
    """Made before the first build, so that an edit during it counts. `files` are that build's."""

    def __init__(self, root: Path | None, out: Path) -> None:
        self.root, self.out = (root or COURSE), out.resolve()
        self.files: Files = {}
        self._lock = threading.Lock()
        self._built = self._stamps()

    def refresh(self) -> None:
        """Rebuild the lessons if a file has changed. After a mistake, each call tries again."""
        with self._lock:
            if (stamps := self._stamps()) != self._built:
                write(with_course(self.files, course_files(self.root)), self.out)
                self._built = stamps

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        stamps = {}
        for path in self.root.resolve().rglob("*"):
            with suppress(OSError):  # An editor's temporary file may be gone already.
                if path.is_file() and not path.is_relative_to(self.out):
                    stamps[path] = (status := path.stat()).st_mtime_ns, status.st_size
        return stamps
