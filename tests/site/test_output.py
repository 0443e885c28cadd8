import json
import re

import pytest

from blr_site.build.deploys import previous_assets, with_versions
from blr_site.build.output import RECORD, write
from blr_site.errors import BuildError


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_build_removes_its_own_old_files_and_no_others(tmp_path):
    write({"index.html": b"1", "assets/old.bin": b"old"}, tmp_path)
    (tmp_path / "assets" / "mine.bin").write_bytes(b"mine")
    new = {"index.html": b"2", "assets/new.bin": b"new"}
    write(new, tmp_path)
    assert contents(tmp_path) == new | {"assets/mine.bin": b"mine"}


def test_a_file_of_the_users_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_bytes(b"my home page")
    with pytest.raises(BuildError, match=r"index\.html was not written by this command"):
        write({"blr.js": b"", "index.html": b"ours"}, tmp_path)
    assert contents(tmp_path) == {"index.html": b"my home page"}


def test_the_record_cannot_reach_outside_the_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "notes.txt").write_text("keep")
    (tmp_path / "site" / RECORD).write_text(json.dumps(["../notes.txt"]))
    write({"index.html": b""}, tmp_path / "site")
    assert (tmp_path / "notes.txt").exists()


def test_a_folder_keeps_the_assets_of_one_earlier_build(tmp_path):
    def build(name):
        files = {"blr.js": f"get('assets/{name}.bin')".encode(), f"assets/{name}.bin": b""}
        write(previous_assets(files, tmp_path) | files, tmp_path)
        return "".join(sorted(path.stem for path in tmp_path.glob("assets/*")))

    assert [build(name) for name in "abbcd"] == ["a", "ab", "ab", "bc", "cd"]


def test_pages_ask_for_scripts_by_their_content():
    lesson = b'<script src="../blr.js"></script><link href="blr.js"><a href="../other.js">'
    first = with_versions({"blr.js": b"1", "lessons/a.html": lesson})
    again, second = with_versions(first), with_versions(first | {"blr.js": b"2"})
    assert again == first
    assert second["lessons/a.html"] != first["lessons/a.html"]
    assert re.sub(rb"\?v=\w+", b"", second["lessons/a.html"], count=1) == lesson
