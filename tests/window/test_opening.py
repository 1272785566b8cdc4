"""Old, read-only and damaged cases open."""

import shutil
import threading
from pathlib import Path

from faim_core import Case
from faim_core.case.store import connections
from tests.window.user import CTRL, Key

OLD_CASE = Path(__file__).parents[1] / "data" / "format-2.zip"


def test_an_old_case_is_converted_in_the_background_and_the_window_says_so(user, tmp_path, monkeypatch):
    shutil.unpack_archive(OLD_CASE, tmp_path / "old")
    upgrade = Case.upgrade
    seen = threading.Event()
    monkeypatch.setattr(Case, "upgrade", lambda case: seen.wait(20) and upgrade(case))
    user.click(user.window.start.open)
    user.choose(tmp_path / "old" / "case")
    assert user.window.news.isVisible() and "converted" in user.window.news.message.text()
    seen.set()
    user.settle()
    assert user.page.state.case.log()[-1].action == "migration" and not user.window.news.isVisible()
    user.reopen(1)
    assert "possible" in user.verdicts()


def test_a_read_only_case_is_browsed_verified_and_reported_on(user, other, tmp_path, monkeypatch):
    search = other.search(other.crops(other.gallery()[:1]))
    other.mark(search.results[0], "possible")
    before = {path: path.read_bytes() for path in other.folder.rglob("*") if path.is_file()}
    monkeypatch.setattr(connections, "is_writable", lambda _: False)  # the superuser may write whatever the modes say
    user.open(other.folder)
    page = user.page
    assert page.read_only.isVisible() and not page.sources.add.isEnabled()
    user.reopen(1)
    user.press(Key.Key_X)
    assert user.verdicts()[0] == "possible" and not page.panel.review.buttons["excluded"].isEnabled()
    menu = user.context_menu(page.results.grid, 0)
    assert not [action for action in menu.actions() if action.text().startswith(("Erase", "Search", "Reject"))]
    menu.close()
    assert not [action for action, entry in user.window.menus.entries.items() if entry.writes and action.isEnabled()]
    user.search(3)
    assert "read-only" in user.window.banner.message.text() and page.subject.search.id == 1
    user.menu("Case", "Verify")
    assert "as recorded" in user.read()
    user.press(Key.Key_E, CTRL)
    user.submit(File=tmp_path / "report.html")
    user.settle()
    assert (tmp_path / "report.html").exists() and "read-only" in user.window.banner.message.text()
    assert before == {path: path.read_bytes() for path in other.folder.rglob("*") if path.is_file()}


def test_a_case_whose_model_is_damaged_opens_and_shows_its_card(user, other):
    name = other.status().model.name
    (model,) = other.folder.glob("model-*")
    model.write_bytes(model.read_bytes()[:100])
    user.open(other.folder)
    assert user.page.tabs.tabText(1) == "Gallery (72)" and not user.window.banner.isVisible()
    user.menu("Case", "About the model")
    assert user.read().startswith(name)
    user.menu("Case", "Verify")
    assert "model" in user.read()
