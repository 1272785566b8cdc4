"""Cases and their galleries."""

import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QDateTime, Qt
from PySide6.QtGui import QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QLabel, QSlider

from benchmarks.measuring import copy_crops
from faim_core.model.card import BETTER_MODEL
from faim_core.model.file import ModelFile
from faim_core.parallel import CORES
from resources import SAMPLE_GALLERY, STARTER_MODEL
from tests.window.user import CTRL, Key


def test_two_clicks_give_candidates_in_other_clothes_with_their_chains(user):
    user.click(user.window.start.sample)
    user.settle()
    assert user.page.tabs.tabText(1) == "Gallery (600)"
    query = user.search(2)
    assert user.page.subject.search.settings.clothes == "changed"
    for name in "ABC":
        row = user.pick_with_chain(name)
        candidate = user.page.results.current.result.path
        assert row.isVisible() and len(row.pictures) == 3 + (name == "C")
        assert not any(picture.images[0].isNull() for picture in row.pictures)
        assert query.name in row.pictures[0].toolTip() and candidate.name in row.pictures[-1].toolTip()


def test_a_new_case_takes_a_dropped_folder_after_a_preview(user, crops, tmp_path):
    bad = "&amp;bad.jpg" if sys.platform == "win32" else "<b>bad.jpg"
    (crops / bad).write_text("no picture")
    user.click(user.window.start.new)
    form = user.submit(Name="Harbour", Location=tmp_path)
    user.wait(lambda: "purpose is empty" in form.problem.text())
    user.submit(Purpose="A test", Reference="<i>17")
    user.settle()
    assert user.window.windowTitle() == "Harbour — <i>17 — FAIM"
    user.drop(crops)
    preview = user.dialog()
    user.wait(lambda: "25 files, 24 with a time, in 12 tracks" in preview.summary.text())
    QTest.keyClicks(preview.pattern, "{place}")
    user.wait(lambda: "no field {place}" in preview.problem.text() and not preview.confirm.isEnabled())
    preview.pattern.setText("{camera}/*.jpg")
    user.wait(lambda: (rows := preview.examples.cells.rows) and rows[0][2].startswith("track"))
    user.submit()
    user.settle()
    assert user.page.sources.tally.text() == "25 files found: 24 indexed, 0 duplicates, 1 skipped"
    assert user.item(user.page.gallery.grid, 0)[0].camera.startswith("track")
    user.click(user.page.sources.skipped)
    assert f"{bad}: not a JPEG" in user.read()
    user.menu("Case", "About the model")
    user.click(user.dialog().better)
    assert BETTER_MODEL.splitlines()[0] in user.read()
    card = user.read()
    assert card.startswith(user.page.state.status.model.name) and "faim " not in card
    user.drop(crops / bad)
    user.wait(lambda: f"{bad}: not a JPEG" in user.window.banner.message.text())
    assert {label.textFormat() for label in user.page.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


@pytest.fixture
def many(tmp_path):
    """Enough crops to keep this computer busy for some seconds."""
    for copy in range(2 * CORES):
        copy_crops(sorted(SAMPLE_GALLERY.rglob("*.jpg")), tmp_path / "many" / str(copy), bytes([copy]))
    return tmp_path / "many", 1200 * CORES


def test_indexing_can_be_paused_cancelled_searched_and_resumed(user, case, many):
    folder, count = many
    user.open(case)
    sources = user.page.sources
    user.add(folder)
    user.wait(lambda: " a second, " in sources.progress.stage.text())
    user.click(sources.pause)
    user.qtbot.wait(2500)
    held = sources.progress.bar.value()
    user.qtbot.wait(1500)
    assert sources.progress.stage.text() == "Paused"
    assert sources.progress.bar.value() == held == user.page.gallery.grid.model().rowCount()
    user.double_click_item(user.page.gallery.grid, 0)
    user.wait(lambda: user.page.results.current)
    user.click(sources.progress.cancel)
    user.settle()
    assert 0 < user.page.gallery.grid.model().rowCount() < count and not user.window.banner.isVisible()
    user.click(sources.resume)
    user.settle()
    user.click(user.page.results.notices.stale.action)
    assert user.results() and user.page.subject.search.gallery.crops == count
    assert not user.page.results.notices.stale.isVisible()


def test_closing_during_indexing_keeps_what_was_done(user, faim, case, many):
    folder, count = many
    user.open(case)
    user.add(folder)
    user.wait(lambda: user.page.sources.progress.stage.text().startswith("Indexing: "))
    user.window.close()
    assert 0 < faim("status", case)["indexed"] < count and faim("verify", case)["ok"]


def test_the_gallery_is_filtered(user, opened):
    gallery = user.page.gallery

    def shown():
        user.settle()
        return gallery.grid.model().rowCount()

    user.select(gallery.filters.camera, "cam2")
    assert shown() == len(list(SAMPLE_GALLERY.glob("cam2/*/*.jpg")))
    user.tick(gallery.filters.timed)
    gallery.filters.start.setDateTime(QDateTime(2026, 3, 4, 0, 0, 0))
    assert shown() == len(list(SAMPLE_GALLERY.glob("cam2/*/20260304*.jpg")))


def test_a_moved_source_is_relinked_verified_and_erased(user, faim, case, crops, tmp_path):
    faim("index", case, crops)
    moved = crops.rename(tmp_path / "moved")
    user.open(case)
    folders = user.page.sources.folders
    user.item(user.page.gallery.grid, 0)
    assert "offline" in folders.item(0).text() and "offline" in user.page.gallery.grid.model().index(0).data()
    user.search(0)
    assert not user.page.header.pictures[0].images[0].isNull()
    assert user.page.header.pictures[0].flags == ["thumbnail"]
    user.context(folders, "Relink", row=0)
    user.submit(New=moved)
    user.settle()
    assert folders.item(0).text() == "moved (24)"
    user.search(0)
    best = user.results()[0]
    user.context(user.page.results.grid, "Erase", row=user.grid_row(0))
    assert "Say why" in user.submit().problem.text()
    user.submit(Reason="A bystander")
    assert best not in user.results() and user.page.tabs.tabText(1) == "Gallery (22)"
    user.menu("Case", "Verify")
    assert "All is as recorded" in user.read()
    user.press(Key.Key_L, CTRL)
    user.settle()
    log = str(user.dialog().table.cells.rows)
    assert "Relinked" in log and "A bystander" in log and best.name not in log


def test_another_model_indexes_again_and_keeps_the_verdicts(user, faim, case, worked, tmp_path):
    starter = ModelFile.open(STARTER_MODEL)
    renamed = replace(starter, path=tmp_path / "other.safetensors", card=starter.card | {"name": "Other"})
    renamed.write(starter.weights(), starter.graph())
    user.open(case)
    user.menu("Case", "Change the model")
    user.choose(tmp_path / "other.safetensors")
    assert user.dialog().fields["&Card"].toPlainText().startswith("Other")
    user.submit()
    assert user.page.sources.progress.cancel.isVisible()
    user.settle()
    assert user.page.state.status.model.name == "Other"
    user.reopen(1)
    assert user.verdicts()[:2] == ["", "possible"] and user.page.tabs.tabText(1) == "Gallery (24)"
    assert faim("verify", case)["ok"] and faim("log", case)["entries"][-1]["action"] == "model change"


def test_theme_layout_and_recent_cases_are_remembered(user, opened):
    user.menu("View", "Dark theme")
    QTest.keyClick(user.page.gallery.slider, Key.Key_End)
    user.tab("Candidates")
    user.page.splitter.moveSplitter(620, 1)
    sizes = user.page.splitter.sizes()
    user.window.close()
    user.launch()
    user.click_item(user.window.start.recent, 0)
    user.settle()
    assert user.window.palette().color(QPalette.ColorRole.Window).lightness() < 60
    grid = user.page.gallery.grid
    user.tab("Gallery")
    assert grid.visualRect(grid.model().index(0)).height() > 256
    user.tab("Candidates")
    assert user.page.splitter.sizes() == sizes


def test_every_control_has_an_accessible_name(user, opened):
    user.search(0)
    controls = [
        w for kind in (QAbstractButton, QAbstractItemView, QComboBox, QSlider) for w in user.page.findChildren(kind)
    ]
    shown = [widget for widget in controls if widget.isVisible() and not isinstance(widget, QHeaderView)]
    assert len(shown) > 30
    assert [w for w in shown if not (w.accessibleName() or isinstance(w, QAbstractButton) and w.text())] == []


def test_a_folder_that_is_no_case_is_named(user, crops):
    user.click(user.window.start.open)
    user.choose(crops)
    user.wait(user.window.banner.isVisible)
    assert f"no case at {crops}" in user.window.banner.message.text()


def test_a_missing_screen_is_named(faim, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("sys.platform", "linux")
    assert "no screen" in faim.fails()


def test_a_model_of_the_papers_preset_serves_a_new_case(user, faim, crops, tmp_path):
    options = ["--people", 4, "--split", "train", "--style", "plain", "--per-outfit", 2, "--jobs", 1]
    faim("render", tmp_path / "people", *options)
    changes = ["people_per_batch=2", "crops_per_outfit=4", "backbone_weights=none"]
    flags = [part for change in changes for part in ("--set", change)]
    faim("train", tmp_path / "people", "--out", tmp_path / "paper", "--preset", "paper", "--epochs", 1, *flags)
    user.click(user.window.start.new)
    user.submit(Name="Lab", Purpose="A test", Location=tmp_path, Model=tmp_path / "paper")
    user.settle()
    user.add(crops / "cam2")
    user.settle()
    user.search(0)
    assert user.results() and user.page.state.status.model.sha256 == ModelFile.open(tmp_path / "paper").sha256()
    user.menu("Case", "About the model")
    assert "not been measured on any test set" in user.read()
