"""The window, by clicks and keys."""

import shutil
import threading

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit, QPlainTextEdit

from app.window.dialogs import NewCase
from app.window.main import MainWindow
from resources import SAMPLE_GALLERY

LEFT, PATIENCE = Qt.MouseButton.LeftButton, 120_000


class User:
    def __init__(self, qtbot):
        self.qtbot, self.window = qtbot, MainWindow()
        qtbot.addWidget(self.window)
        self.window.resize(1366, 768)
        self.window.show()

    @property
    def page(self):
        self.wait(lambda: self.window.workspace is not None)
        return self.window.workspace

    def wait(self, condition):
        self.qtbot.waitUntil(condition, timeout=PATIENCE)

    def settle(self):
        self.wait(lambda: not any(worker.busy for worker in [self.window.opener, *self.page.session.workers]))

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT)

    def click_item(self, view, row):
        index = view.model().index(row, 0)
        self.wait(lambda: view.isVisible() and view.visualRect(index).isValid())
        view.scrollTo(index)
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        return index.data(Qt.ItemDataRole.UserRole)

    def show_gallery(self):
        tabs = self.page.tabs.tabBar()
        self.qtbot.mouseClick(tabs, LEFT, pos=tabs.tabRect(0).center())

    def dialog(self):
        self.wait(lambda: QApplication.activeModalWidget() is not None)
        return QApplication.activeModalWidget()

    def choose(self, button, path):
        self.click(button)
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def open(self, case):
        self.choose(self.window.start.open, case)
        self.settle()

    def read(self, button):
        self.click(button)
        dialog = self.dialog()
        text = dialog.findChild(QPlainTextEdit).toPlainText()
        self.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
        return text

    def results(self):
        self.settle()
        model = self.page.results.model()
        return [model.index(row).data(Qt.ItemDataRole.UserRole).path for row in range(model.rowCount())]


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    user = User(qtbot)
    yield user
    user.window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("faim-worker")]


def test_two_clicks_give_candidates_in_other_clothes_with_their_chains(user):
    user.click(user.window.start.sample)
    user.settle()
    assert user.page.tabs.tabText(0) == "Gallery (600)"
    query = user.click_item(user.page.gallery, 2).path
    best = user.results()[0]
    assert best.stem[-8:] == query.stem[-8:] and best.stem[:8] != query.stem[:8]  # the same person on another day
    for name, row in user.page.chains.rows.items():
        assert row.chain.isVisible() and row.bar.value() > 10
        assert len(row.pictures) == 3 + (name == "C") and not any(picture.pixmap.isNull() for picture in row.pictures)
        assert query.name in row.pictures[0].toolTip() and best.name in row.pictures[-1].toolTip()


def test_the_window_shows_what_the_command_prints(user, faim, sample_case):
    user.open(sample_case)
    query = user.click_item(user.page.gallery, 40).path
    printed = faim("search", sample_case, query, "--top", 60)["results"]
    assert [str(path) for path in user.results()] == [result["path"] for result in printed[:30]]
    user.click_item(user.page.results, 4)
    row, route = user.page.chains.rows["A"], printed[4]["routes"]["A"]
    assert row.feasibility.text() == f"feasibility {route['feasibility']:.2f}"
    user.click(row.next)
    assert route["chains"][1]["intermediaries"][0] in row.pictures[1].toolTip()
    assert [hop.similarity for hop in row.hops] == route["chains"][1]["similarities"]
    user.click(user.page.more)
    assert [str(path) for path in user.results()] == [result["path"] for result in printed]
    user.qtbot.keyClick(user.page.sidebar.query.clothes, Qt.Key.Key_End)
    assert str(user.results()[0]) == faim("search", sample_case, query, "--clothes", "changed")["results"][0]["path"]


def test_a_newer_search_replaces_an_older_one(user, faim, sample_case):
    user.open(sample_case)
    user.click_item(user.page.gallery, 0)
    user.show_gallery()
    user.qtbot.keyClick(user.page.gallery, Qt.Key.Key_Down)
    query = user.page.gallery.currentIndex().data(Qt.ItemDataRole.UserRole).path
    user.qtbot.keyClick(user.page.gallery, Qt.Key.Key_Return)
    assert str(user.results()[0]) == faim("search", sample_case, query)["results"][0]["path"]


def test_a_new_case_takes_a_folder_and_an_outside_query(user, crops, tmp_path):
    (crops / "<b>bad.jpg").write_text("no picture")
    Image.open(next(crops.rglob("*01.jpg"))).save(tmp_path / "still.png")
    user.click(user.window.start.new)
    dialog = user.dialog()
    assert isinstance(dialog, NewCase)
    create = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    dialog.location.setText(str(tmp_path))
    user.qtbot.keyClicks(dialog.name, "Harbour")
    user.click(create)
    assert "purpose is empty" in dialog.problem.text()
    user.qtbot.keyClicks(dialog.purpose, "A test")
    user.click(create)
    sidebar = user.page.sidebar
    user.choose(sidebar.sources.add, crops)
    user.settle()
    assert sidebar.sources.tally.text() == "25 files found: 24 indexed, 0 duplicates, 1 skipped"
    assert "<b>bad.jpg: not a JPEG" in user.read(sidebar.sources.skipped)
    assert "rendered people only" in user.read(sidebar.model)
    user.choose(sidebar.query.open, crops / "<b>bad.jpg")
    assert user.results() == [] and "<b>bad.jpg: not a JPEG" in user.window.banner.message.text()
    assert user.window.banner.message.textFormat() == Qt.TextFormat.PlainText
    user.choose(sidebar.query.open, tmp_path / "still.png")
    assert len(user.results()) == 12 and not user.window.banner.isVisible()

    user.window.menuBar().actions()[0].menu().actions()[2].trigger()  # Close
    shutil.rmtree(crops)
    user.click_item(user.window.start.recent, 0)
    user.settle()
    assert "offline" in user.page.sidebar.sources.folders.item(0).text()
    user.click_item(user.page.gallery, 0)
    assert user.results() and not user.page.sidebar.query.picture.pixmap.isNull()


def test_indexing_shows_progress_can_be_cancelled_and_goes_on(user, case):
    user.open(case)
    sources = user.page.sidebar.sources
    user.choose(sources.add, SAMPLE_GALLERY)
    user.wait(lambda: sources.bar.value() > 0)
    assert "of 600" in sources.stage.text()
    user.click(sources.cancel)
    user.settle()
    assert "Cancelled" in sources.stage.text() and 0 < user.page.gallery.model().rowCount() < 600
    user.click_item(user.page.gallery, 0)
    assert user.results() and not user.page.notice.isVisible()
    user.choose(sources.add, SAMPLE_GALLERY)
    user.settle()
    user.click(user.page.again)
    assert user.results() and user.page.search.gallery["crops"] == 600 and not user.page.notice.isVisible()


def test_closing_during_indexing_keeps_what_was_done(user, faim, case):
    user.open(case)
    user.choose(user.page.sidebar.sources.add, SAMPLE_GALLERY)
    user.wait(lambda: user.page.sidebar.sources.bar.value() > 0)
    user.window.close()
    assert 0 < faim("status", case)["indexed"] < 600


def test_a_folder_that_is_no_case_is_named(user, crops):
    user.choose(user.window.start.open, crops)
    user.wait(user.window.banner.isVisible)
    assert f"no case at {crops}" in user.window.banner.message.text()


def test_a_missing_screen_is_named(faim, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("sys.platform", "linux")
    assert "no screen" in faim.fails()
