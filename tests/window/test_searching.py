"""Queries, results, chains and verdicts."""

import csv
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDesktopServices, QGuiApplication, QImage
from PySide6.QtTest import QTest

from resources import SAMPLE_GALLERY
from tests.window.user import CTRL, LEFT, PLAIN, SHIFT, Key


def paths(printed):
    return [result["path"] for result in printed["results"]]


def test_the_window_shows_what_the_command_prints(user, faim, opened):
    query = user.search(40)
    printed = faim("search", opened, query, "--top", 100)
    assert list(map(str, user.results())) == paths(printed)[:50]
    place, route = next(
        (place, each["routes"]["A"])
        for place, each in enumerate(printed["results"])
        if len(each["routes"]["A"]["chains"]) > 1 and not any(key in str(each["routes"]["A"]) for key in each["others"])
    )
    user.pick(place)
    row = user.page.panel.routes.rows["A"]
    assert row.feasibility.text() == f"feasibility {route['feasibility']:.2f}"
    user.click(row.next)
    assert route["chains"][1]["intermediaries"][0] in row.pictures[1].toolTip()
    assert [hop.similarity for hop in row.hops] == route["chains"][1]["similarities"]
    user.click(user.page.results.more)
    assert list(map(str, user.results())) == paths(printed)
    user.select(user.page.header.clothes, "In other clothes")
    assert "22 real people" in user.page.results.notices.clothes.message.text()
    for method, text in (("gnn", "Alternative method"), ("direct", "Direct, with no links")):
        user.menu("Subject", "Search method")
        user.select(user.dialog().fields["&Method"], text)
        user.submit()
        expected = paths(faim("search", opened, query, "--clothes", "changed", "--method", method, "--top", 50))
        assert list(map(str, user.results()))[:50] == expected
    user.select(user.page.results.filters.camera, "cam3")
    assert {path.parts[-3] for path in user.results()} == {"cam3"}
    user.search(44)  # another person starts without that limit
    assert len({path.parts[-3] for path in user.results()}) > 1


def test_a_newer_search_replaces_an_older_one(user, faim, opened):
    user.double_click_item(user.page.gallery.grid, 0)
    user.press(Key.Key_2, CTRL)
    user.press(Key.Key_Down)
    query = user.item(user.page.gallery.grid, user.page.gallery.grid.currentIndex().row())[0].path
    user.press(Key.Key_Return)
    assert str(user.results()[0]) == paths(faim("search", opened, query))[0]


def test_a_boxed_still_and_a_pasted_one_make_one_query(user, opened, tmp_path):
    first, second = sorted(SAMPLE_GALLERY.glob("cam1/*/*person04.jpg"))[:2]
    still = Image.new("RGB", (900, 600), "grey")
    person = Image.open(first)
    still.paste(person, (500, 200))
    still.save(tmp_path / "still.png")
    user.click(user.page.subjects.new)
    user.choose(tmp_path / "still.png")
    user.draw_box(QPoint(500, 200) + QPoint(*person.size), QPoint(500, 200))
    user.submit_name("Striped jumper")
    assert any(path.stem.endswith("person04") for path in user.results())
    assert user.page.subject.search.images[0].box == pytest.approx((500, 200, *person.size), abs=2)
    QGuiApplication.clipboard().setImage(QImage(str(second)))
    user.press(Key.Key_V, CTRL)
    dialog = user.dialog()
    user.tick(dialog.same)
    user.click(dialog.search)
    user.settle()
    assert len(user.page.header.pictures) == 2 and user.page.header.name.text() == "Striped jumper"
    user.context(user.page.header.pictures[0], "Remove from the subject")
    user.settle()
    (pasted,) = user.page.header.pictures
    user.context(pasted, "Erase")
    user.submit(Reason="The wrong person")
    user.settle()
    assert not user.page.header.pictures and b"pasted-" not in (opened / "case.db").read_bytes()
    QGuiApplication.clipboard().clear()


def test_a_searchs_warnings_are_shown_with_its_results_and_again_when_it_is_reopened(user, searched, other, tmp_path):
    warnings = searched.results.notices.warnings
    Image.new("RGB", (16, 40), "magenta").save(tmp_path / "tiny.png")
    user.drop(tmp_path / "tiny.png")
    user.click(user.dialog().search)
    user.settle()
    expected = "\n".join(other.open_search(2).warnings)
    assert "40 pixels" in expected and warnings.isVisible() and warnings.message.text() == expected
    user.reopen(1)
    assert "40 pixels" not in warnings.message.text()
    user.reopen(2)
    assert warnings.isVisible() and warnings.message.text() == expected


def test_a_rejected_link_leaves_the_chains_and_comes_back_by_undo(user, searched, other):
    before = searched.subject.search
    row = user.pick_with_chain("A")
    link = row.chain.crops[0].key
    user.click(row.rejects[0])
    user.settle()
    assert link not in searched.subject.search.crops and searched.results.notices.rejected.isVisible()
    assert other.replay(2).same
    user.press(Key.Key_Z, CTRL)
    assert (
        user.results() == [result.path for result in before.results]
        and not searched.results.notices.rejected.isVisible()
    )
    assert [search.undone for search in other.searches()] == [False, True]
    assert user.history().item(0).text().endswith("with links rejected, undone")
    QTest.keyClick(user.dialog(), Key.Key_Escape)
    user.press(Key.Key_Y, CTRL)
    user.settle()
    assert searched.subject.search.id == 2 and searched.results.notices.rejected.isVisible()


def test_subjects_are_listed_with_their_counts_and_can_be_renamed(user, searched, other):
    subjects = searched.subjects.list
    for key in (Key.Key_P, Key.Key_P, Key.Key_X):
        user.press(key)
    user.select(searched.header.clothes, "In the same clothes")
    user.settle()
    user.search(5)
    user.context(subjects, "Rename", row=1)
    user.submit(Name="<b>Striped jumper")
    user.settle()
    texts = [subjects.item(row).text() for row in range(subjects.count())]
    assert texts == ["Subject 3\nNo verdicts yet", "<b>Striped jumper\n2 possible\n1 excluded"]
    assert not subjects.item(1).icon().isNull() and subjects.currentRow() == 0
    assert [subject.name for subject in other.subjects()] == ["<b>Striped jumper", None]
    user.menu("Subject", "Rename")
    user.submit(Name="<b>striped JUMPER")
    user.wait(lambda: "already has a subject" in user.window.banner.message.text())


def test_any_two_pictures_are_compared_with_linked_zoom(user, opened):
    gallery = user.page.gallery.grid
    user.context(gallery, "Choose for comparing", row=0)
    user.context(gallery, "Compare with the chosen one", row=5)
    dialog = user.dialog()
    left, right = dialog.panes
    assert right.image.height() == user.item(gallery, 5)[0].height > 128  # the original, not the thumbnail
    height = left.place().height()
    for _ in range(3):
        user.click(dialog.controls.closer)
    middle = left.rect().center()
    top = right.place().top()
    QTest.mousePress(left, LEFT, PLAIN, middle)
    QTest.mouseMove(left, middle - QPoint(0, 40))
    QTest.mouseRelease(left, LEFT, PLAIN, middle - QPoint(0, 40))
    assert left.place().height() == right.place().height() > 3 * height
    assert right.place().top() == pytest.approx(top - 40)
    QTest.keyClick(dialog, Key.Key_Escape)
    user.search(0)
    row = user.pick_with_chain("C")
    user.click(row.hops[1])
    names = [pane.caption[0].split(",")[0] for pane in user.dialog().panes]
    assert names == [crop.path.name for crop in row.chain.crops[:2]]


def test_a_file_is_revealed_and_its_path_copied(user, opened, monkeypatch):
    revealed = []
    monkeypatch.setattr(QDesktopServices, "openUrl", revealed.append)
    path = user.item(user.page.gallery.grid, 3)[0].path
    for action in ("Copy path", "Reveal file"):
        user.context(user.page.gallery.grid, action, row=3)
    assert QGuiApplication.clipboard().text() == str(path) and Path(revealed[0].toLocalFile()) == path.parent
    QGuiApplication.clipboard().clear()


def test_a_review_by_keyboard_is_saved_reopened_and_exported(user, opened, tmp_path):
    user.search(0)
    first = user.results()
    excluded, unsure = (result.crop for result in user.page.subject.search.results[1:3])
    for key in (Key.Key_P, Key.Key_X, Key.Key_U, Key.Key_P):
        user.press(key)
    user.press(Key.Key_Z, CTRL)
    assert user.verdicts()[:4] == ["possible", "excluded", "unsure", ""]
    user.pick(0)
    user.press(Key.Key_N)
    QTest.keyClicks(user.page.panel.review.note, "a cap, up")
    user.press(Key.Key_Return)
    user.press(Key.Key_A, CTRL | SHIFT)
    refined = user.results()
    assert first[0] not in refined and len(user.page.header.pictures) == 2
    assert "unsure" in user.tile_text(unsure)  # verdicts follow into a refinement
    assert not any(excluded in result.sighting for result in user.page.subject.search.results[:-1])

    user.tab("Timeline")
    user.settle()
    chart = user.page.timeline.chart
    times = [mark.time for mark in chart.order if mark.verdicts]
    assert len(times) == 2 and times == sorted(times)
    assert {mark.crop.camera for mark in chart.order if mark.verdicts} == {first[n].parts[-3] for n in (0, 2)}

    user.menu("Case", "Close")
    user.click_item(user.window.start.recent, 0)
    user.settle()
    assert user.results() == refined  # a case opens at its newest subject
    user.reopen(1)
    user.pick(0)
    assert user.results() == first and user.page.panel.review.note.text() == "a cap, up"
    user.press(Key.Key_E, CTRL)
    user.submit(File=tmp_path / "r.csv")
    user.menu("Case", "Report")
    user.submit(File=tmp_path / "r.pdf")
    user.settle()
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    marked = {(row["verdict"], row["note"]) for row in rows if row["verdict"]}
    assert marked == {("possible", "a cap, up"), ("excluded", ""), ("unsure", "")}
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF") and "r.pdf" in user.window.news.message.text()


def test_real_people_are_found_with_all_three_chains(user, case, shared):
    user.open(case)
    user.add(shared / "data" / "ward")
    user.settle()
    query = user.search(0)
    assert query.name[:4] in {path.name[:4] for path in user.results()}
    assert all(user.pick_with_chain(route).isVisible() for route in "ABC")
