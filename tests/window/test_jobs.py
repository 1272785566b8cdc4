"""Slow work: its progress, cancelling it, and a newer request replacing an older one."""

import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from faim_core import Cancelled, Case
from faim_core.model.file import ModelFile
from resources import STARTER_MODEL
from tests.window.user import CTRL, SHIFT, Key


class Hold:
    """Makes the first call of a `Case` method report progress and wait, until it is cancelled or released."""

    def __init__(self, monkeypatch, name):
        self.entered = threading.Event()
        self.released = threading.Event()
        self.was_cancelled = False
        method = getattr(Case, name)

        def held(case, *arguments, **options):
            if not self.entered.is_set():
                self.wait(options.get("job") or arguments[-1])
            return method(case, *arguments, **options)

        monkeypatch.setattr(Case, name, held)

    def wait(self, job):
        self.entered.set()
        try:
            for _ in range(500):
                job.step("Holding", 3, 10)
                if self.released.wait(0.02):
                    break
        except Cancelled:
            self.was_cancelled = True
            raise


def test_a_newer_search_cancels_an_older_one(user, other, monkeypatch):
    user.open(other.folder)
    hold = Hold(monkeypatch, "search")
    user.double_click_item(user.page.gallery.grid, 0)
    user.wait(hold.entered.is_set)
    newer = user.search(5)
    assert hold.was_cancelled and not user.window.banner.isVisible()
    assert len(other.searches()) == 1 and user.page.subject.query[0].path == newer


def test_a_newer_refinement_carries_the_changes_of_the_one_that_it_cancels(user, searched, other, monkeypatch):
    hold = Hold(monkeypatch, "refine")
    user.press(Key.Key_A, CTRL | SHIFT)
    user.wait(hold.entered.is_set)
    user.select(searched.header.clothes, "In the same clothes")
    user.settle()
    latest = other.open_search()
    assert hold.was_cancelled and latest.id == 2 and len(latest.images) == 2 and latest.settings.clothes == "same"


def start(user, method, tmp_path):
    if method == "verify":
        user.menu("Case", "Verify")
    elif method == "repair":
        user.menu("Gallery", "Repair")
    elif method == "relink":
        user.menu("Gallery", "Relink")
        user.submit(New=tmp_path / "people")
    elif method == "drop_offline":
        user.menu("Gallery", "Drop offline")
        user.submit()
    elif method == "report":
        user.press(Key.Key_E, CTRL)
        user.submit(File=tmp_path / "report.html")
    else:
        user.context(user.page.gallery.grid, "Erase", row=0)
        user.submit(Reason="A test")


@pytest.mark.parametrize("method", ["verify", "repair", "relink", "drop_offline", "report", "erase"])
def test_a_case_action_shows_progress_and_can_be_cancelled(user, other, monkeypatch, tmp_path, method):
    before = other.changes()
    user.open(other.folder)
    hold = Hold(monkeypatch, method)
    start(user, method, tmp_path)
    progress = user.page.action_bar.progress
    user.wait(lambda: progress.stage.text() == "Holding: 3 of 10")
    assert progress.bar.isVisible() and (progress.bar.value(), progress.bar.maximum()) == (3, 10)
    user.click(progress.cancel)
    user.settle()
    assert hold.was_cancelled and other.changes() == before
    assert not user.page.action_bar.isVisible() and not user.window.banner.isVisible()
    assert user.window.news.message.text() == "It was cancelled."


def test_a_change_of_model_reports_from_its_process_and_can_be_cancelled(user, other, tmp_path):
    starter = ModelFile.open(STARTER_MODEL)
    renamed = replace(starter, path=tmp_path / "other.safetensors", card=starter.card | {"name": "Other"})
    renamed.write(starter.weights(), starter.graph())
    user.open(other.folder)
    sources = user.page.sources
    user.menu("Case", "Change the model")
    user.choose(renamed.path)
    with user.qtbot.waitSignal(user.page.state.indexer.progressed, timeout=120_000):
        user.submit()
        user.click(sources.pause)  # so that it cannot finish first
    user.click(sources.progress.cancel)
    user.wait(sources.resume.isVisible, seconds=30)
    assert other.status().model.sha256 == starter.sha256() and not user.window.banner.isVisible()


def test_a_confirmed_erasure_is_finished_when_the_window_closes(user, other, monkeypatch, tmp_path):
    user.open(other.folder)
    hold = Hold(monkeypatch, "erase")
    start(user, "erase", tmp_path)
    user.wait(hold.entered.is_set)
    threading.Timer(0.3, hold.released.set).start()
    user.window.close()
    assert other.changes().erasures == 1


def test_closing_a_case_does_not_wait_for_its_jobs_which_finish_or_say_why_not(user, other, monkeypatch, tmp_path):
    user.open(other.folder)
    hold = Hold(monkeypatch, "erase")
    start(user, "erase", tmp_path)
    user.wait(hold.entered.is_set)
    user.press(Key.Key_W, CTRL)
    assert user.window.start.isVisible() and other.changes().erasures == 0
    hold.released.set()
    user.wait(lambda: other.changes().erasures == 1)

    closed = threading.Event()

    def full_disk(*_):
        closed.wait(20)
        raise OSError(28, "No space left on device")

    user.open(other.folder)
    user.search(0)
    monkeypatch.setattr(Case, "mark_several", full_disk)
    user.press(Key.Key_P)
    user.press(Key.Key_W, CTRL)
    closed.set()
    user.wait(lambda: "No space left" in user.window.banner.message.text(), seconds=20)


def test_the_window_starts_without_the_slow_libraries():
    code = "import sys, app.window.main; print(*{'torch', 'numba', 'onnxruntime', 'faiss', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
