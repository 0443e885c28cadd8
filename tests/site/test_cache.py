import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from blr_site.build.cache import KEPT, cached


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BLR_CACHE", str(tmp_path))


def test_builds_at_the_same_time_do_a_step_once_and_all_see_it_whole():
    runs = []

    def make(folder):
        runs.append(folder)
        time.sleep(0.1)
        (folder / "result").write_text("whole")

    with ThreadPoolExecutor() as pool:
        seen = pool.map(lambda _: (cached("step", ["a"], make) / "result").read_text(), range(4))
    assert (list(seen), len(runs)) == (["whole"] * 4, 1)


def test_a_failed_step_leaves_nothing_to_be_reused():
    def fail(folder):
        (folder / "half").touch()
        raise OSError

    with pytest.raises(OSError):
        cached("step", ["a"], fail)
    folder = cached("step", ["a"], lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_the_cache_does_not_grow_without_limit():
    for number in range(KEPT + 5):
        folder = cached("step", [str(number)], lambda folder: None)
    assert folder.exists()
    assert len(list(folder.parent.iterdir())) == KEPT
