"""Queries, results, chains and verdicts."""

import csv
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDesktopServices, QGuiApplication, QImage
from PySide6.QtTest import QTest

from app.window.widgets import fitted
from resources import SAMPLE_GALLERY
from tests.window.user import CTRL, LEFT, PLAIN, Key


def paths(printed):
    return [result["path"] for result in printed["results"]]


def test_the_window_shows_what_the_command_prints(user, faim, opened):
    query = user.search(40)
    printed = faim("search", opened, query, "--top", 60)
    assert list(map(str, user.results())) == paths(printed)[:30]
    user.click_item(user.page.results.grid, 4)
    row, route = user.page.chains.rows["A"], printed["results"][4]["routes"]["A"]
    assert row.feasibility.text() == f"feasibility {route['feasibility']:.2f}"
    user.click(row.next)
    assert route["chains"][1]["intermediaries"][0] in row.pictures[1].toolTip()
    assert [hop.similarity for hop in row.hops] == route["chains"][1]["similarities"]
    user.click(user.page.results.more)
    assert list(map(str, user.results())) == paths(printed)
    user.select(user.page.sidebar.query.clothes, "In other clothes")
    for method, text in (("gnn", "GNN method"), ("direct", "Direct, with no links")):
        user.select(user.page.sidebar.query.method, text)
        expected = faim("search", opened, query, "--clothes", "changed", "--method", method, "--top", 60)
        assert list(map(str, user.results())) == paths(expected)
    user.select(user.page.results.filters.camera, "cam3")
    assert {path.parts[-3] for path in user.results()} == {"cam3"}
    user.search(41)  # another person starts without that limit
    assert len({path.parts[-3] for path in user.results()}) > 1


def test_a_newer_search_replaces_an_older_one(user, faim, opened):
    user.click_item(user.page.gallery.grid, 0)
    user.press(Key.Key_1, CTRL)
    QTest.keyClick(user.page.gallery.grid, Key.Key_Down)
    query = user.item(user.page.gallery.grid, user.page.gallery.grid.currentIndex().row())[0].path
    QTest.keyClick(user.page.gallery.grid, Key.Key_Return)
    assert str(user.results()[0]) == paths(faim("search", opened, query))[0]


def test_a_boxed_still_and_a_pasted_one_make_one_query(user, opened, tmp_path):
    first, second = sorted(SAMPLE_GALLERY.glob("cam1/*/*person04.jpg"))[:2]
    still = Image.new("RGB", (900, 600), "grey")
    still.paste(person := Image.open(first), (500, 200))
    still.save(tmp_path / "still.png")
    user.click(user.page.sidebar.query.open)
    user.choose(tmp_path / "still.png")
    canvas = (dialog := user.dialog()).canvas
    place = fitted(canvas.pixmap.size(), canvas.rect())
    for act, corner in (
        (QTest.mousePress, QPoint(500, 200) + QPoint(*person.size)),
        (QTest.mouseRelease, QPoint(500, 200)),
    ):
        act(canvas, LEFT, PLAIN, place.topLeft() + corner * (place.height() / 600))
    user.click(dialog.search)
    assert user.results()[0].stem.endswith("person04")
    assert user.page.enquiry.search.images[0].box == pytest.approx((500, 200, *person.size), abs=2)
    QGuiApplication.clipboard().setImage(QImage(str(second)))
    user.press(Key.Key_V, CTRL)
    user.tick((dialog := user.dialog()).same)
    user.click(dialog.search)
    user.settle()
    assert len(user.page.sidebar.query.pictures) == 2
    user.context(user.page.sidebar.query.pictures[0], "Remove from the query")
    user.settle()
    (pasted,) = user.page.sidebar.query.pictures
    user.context(pasted, "Erase")
    user.submit(Reason="The wrong person")
    user.settle()
    assert not user.page.sidebar.query.pictures and b"pasted-" not in (opened / "case.db").read_bytes()
    QGuiApplication.clipboard().clear()


def test_a_tiny_query_of_nobody_gets_both_warnings(user, opened, tmp_path):
    user.search(0)
    assert not user.page.results.weak.isVisible() and not user.page.sidebar.query.warning.isVisible()
    Image.new("RGB", (16, 40), "magenta").save(tmp_path / "tiny.png")
    user.drop(tmp_path / "tiny.png")
    user.click(user.dialog().search)
    user.settle()
    assert user.page.results.weak.isVisible() and "40 pixels" in user.page.sidebar.query.warning.message.text()


def test_rejecting_an_intermediary_changes_the_ranking_and_can_be_undone(user, faim, opened):
    user.search(0)
    before, row = user.results(), user.page.chains.rows["A"]
    link, feasibility = row.members[1].path, row.feasibility.text()
    user.click(row.rejects[0])
    assert user.results() != before and link.name not in str(user.page.enquiry.search.results)
    assert user.page.results.rejected.isVisible() and faim("replay", opened, 2)["same"]
    user.press(Key.Key_Z, CTRL)
    assert (
        user.results() == before
        and row.feasibility.text() == feasibility
        and not user.page.results.rejected.isVisible()
    )


def test_any_two_pictures_are_compared_with_linked_zoom(user, opened):
    gallery = user.page.gallery.grid
    user.context(gallery, "Choose for comparing", row=0)
    user.context(gallery, "Compare with the chosen one", row=5)
    left, right = (dialog := user.dialog()).panes
    assert right.item.pixmap().height() == user.item(gallery, 5)[0].height > 128  # the original, not the thumbnail
    scale = left.transform().m11()
    for _ in range(3):
        user.click(dialog.closer)
    left.verticalScrollBar().setValue(40)
    assert left.transform() == right.transform() and left.transform().m11() > 3 * scale
    assert right.verticalScrollBar().value() == 40
    QTest.keyClick(dialog, Key.Key_Escape)
    user.search(0)
    user.click((row := user.page.chains.rows["C"]).hops[1])
    assert [pane.accessibleName().split(",")[0] for pane in user.dialog().panes] == [
        m.path.name for m in row.members[1:3]
    ]


def test_a_file_is_revealed_and_its_path_copied(user, opened, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", (revealed := []).append)
    path = user.item(user.page.gallery.grid, 3)[0].path
    for action in ("Copy path", "Reveal file"):
        user.context(user.page.gallery.grid, action, row=3)
    assert QGuiApplication.clipboard().text() == str(path) and Path(revealed[0].toLocalFile()) == path.parent
    QGuiApplication.clipboard().clear()


def test_a_review_by_keyboard_is_saved_reopened_and_exported(user, opened, tmp_path):
    user.search(0)
    first = user.results()
    for key in (Key.Key_P, Key.Key_X, Key.Key_U, Key.Key_P):
        user.press(key)
    user.press(Key.Key_Z, CTRL)
    assert user.verdicts()[:4] == ["✓ possible", "✗ excluded", "? unsure", ""]
    user.click_item(user.page.results.grid, 0)
    user.press(Key.Key_N)
    QTest.keyClicks(user.page.chains.review.note, "a cap, up")
    user.press(Key.Key_Return)
    user.press(Key.Key_A)
    assert first[0] not in (refined := user.results()) and len(user.page.sidebar.query.pictures) == 2
    assert user.verdicts()[refined.index(first[1])] == "✗ excluded"  # verdicts follow into a refinement

    user.tab("Timeline")
    table = user.page.timeline.table
    times = [table.horizontalHeaderItem(column).text() for column in range(table.columnCount())]
    assert len(times) == 2 and times == sorted(times)
    assert {table.verticalHeaderItem(row).text() for row in range(table.rowCount())} == {
        first[n].parts[-3] for n in (0, 2)
    }

    user.menu("Case", "Close")
    user.click_item(user.window.start.recent, 0)
    user.settle()
    user.click_item(user.page.sidebar.searches.list, 0)
    assert user.results() == refined
    user.click_item(user.page.sidebar.searches.list, 1)
    assert user.results() == first and user.page.chains.review.note.text() == "a cap, up"
    user.press(Key.Key_E, CTRL)
    user.submit(File=tmp_path / "r.csv")
    user.menu("Case", "Export report")
    user.submit(File=tmp_path / "r.pdf")
    user.settle()
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["verdict"], row["note"]) for row in rows] == [
        ("possible", "a cap, up"),
        ("excluded", ""),
        ("unsure", ""),
        ("", ""),
    ]
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF") and "r.pdf" in user.window.news.message.text()


def test_real_people_are_found_with_all_three_chains(user, case, shared):
    user.open(case)
    user.add(shared / "data" / "ward")
    user.settle()
    query = user.search(0)
    assert {path.name[:4] for path in user.results()[:10]} == {query.name[:4]}
    assert all(row.chain.isVisible() and row.bar.value() > 5 for row in user.page.chains.rows.values())
