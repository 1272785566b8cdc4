"""Erasing takes what it showed, and what any program has erased leaves the screen."""

from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.window.crop_model import NOTHING
from app.window.images import fitted
from app.window.pictures import Picture
from faim_core.case.ingest import upkeep
from tests.window.user import CTRL, LEFT, PLAIN, Key


def test_erasing_shows_first_what_will_go(user, searched, other):
    result = user.pick_with_several_crops()
    user.click(searched.panel.review.buttons["possible"])
    user.context(searched.panel.comparison.frames, "Erase", row=0)
    form = user.dialog()
    lines = form.lines.toPlainText()
    assert str(result.path) in lines and "other crop" in lines and len(form.picture.images) == 1
    QTest.keyClick(form, Key.Key_Escape)
    user.settle()
    assert other.changes().erasures == 0


def test_erasing_candidates_takes_every_frame_of_their_sightings_and_needs_a_click(user, searched, other):
    frames = user.pick(1).sighting + user.pick(2, CTRL).sighting
    user.context(searched.results.grid, "Erase all 4 frames", row=user.grid_row(1))
    QTest.keyClicks(user.dialog().reason, "A by")
    QTest.keyClick(user.dialog().reason, Key.Key_Return)
    user.submit(Reason="A bystander")
    user.settle()
    assert other.crops(frames) == [] and len(other.gallery()) == 68


def test_erasing_a_picture_leaves_another_that_has_taken_its_path(user, searched, other, tmp_path):
    result = user.pick(0)
    Image.open(result.path).rotate(180).save(result.path)
    other.index(tmp_path / "people")
    user.notice_changes()
    user.context(searched.results.grid, "Erase", row=0)
    user.submit(Reason="A bystander")
    user.settle()
    assert other.crops([result.crop]) == [] and other.changes().erasures == 1
    assert result.path in [crop.path for crop in other.crops(other.gallery())]


def test_erasing_a_source_takes_the_plan_that_was_shown_and_nothing_added_since(user, other, tmp_path):
    user.open(other.folder)
    user.context(user.page.sources.folders, "Erase", row=0)
    assert "72 pictures" in user.dialog().lines.toPlainText()
    Image.new("RGB", (64, 128), "teal").save(tmp_path / "people" / "later.png")
    other.index(tmp_path / "people")
    user.submit(Reason="Wrong footage")
    user.settle()
    assert [crop.path.name for crop in other.crops(other.gallery())] == ["later.png"]


def test_erasing_an_outside_still_takes_every_box_in_it(user, other, tmp_path):
    Image.new("RGB", (300, 300), "teal").save(tmp_path / "still.png")
    other.search(tmp_path / "still.png")
    user.open(other.folder)
    user.drop(tmp_path / "still.png")
    dialog = user.dialog()
    place = fitted(dialog.canvas.image.size(), dialog.canvas.rect())
    QTest.mousePress(dialog.canvas, LEFT, PLAIN, place.topLeft())
    QTest.mouseRelease(dialog.canvas, LEFT, PLAIN, place.center())
    user.click(dialog.search)
    user.settle()
    user.context(user.page.header.pictures[0], "Erase")
    assert len(user.dialog().picture.images) == 1
    user.submit(Reason="The wrong person")
    assert user.results() == [] and "erased" in user.page.results.notices.warnings.message.text()
    assert other.open_search(1).images == other.open_search(2).images == (None,)


def test_an_unfinished_erasure_is_said(user, other, monkeypatch):
    monkeypatch.setattr(upkeep, "unfinished_erasure", lambda *_: "It needs 9 MB more room.")
    user.open(other.folder)
    user.context(user.page.gallery.grid, "Erase", row=0)
    user.submit(Reason="A bystander")
    user.settle()
    assert user.window.banner.isVisible() and user.window.banner.message.text() == "It needs 9 MB more room."


def test_what_another_program_erases_leaves_the_screen(user, searched, other):
    row = user.pick_with_chain("A")
    doomed = row.chain.crops
    user.click(searched.panel.review.buttons["possible"])
    user.context(row.pictures[1], "Choose for comparing")
    user.click(row.hops[1])
    assert len(user.dialog().panes) == 2
    other.erase(doomed, "Bystanders")
    user.notice_changes()
    assert not QApplication.activeModalWidget() and searched.picture_actions.held is None
    assert not {crop.path for crop in doomed} & set(user.results()) and searched.tabs.tabText(1) == "Gallery (70)"
    tips = "".join(picture.toolTip() for picture in searched.findChildren(Picture))
    for crop in doomed:
        assert crop.path.name not in tips and not any(
            crop.key in each.images.crops for each in searched.panel.routes.rows.values()
        )
        for grid in (searched.gallery.grid, searched.results.grid, searched.panel.comparison.frames):
            assert crop.id not in grid.crops.numbers and grid.crops.loaded.get(crop.id, NOTHING).image.isNull()


def test_further_candidates_are_still_offered_after_one_is_erased(user, other):
    search = other.search(other.crops(other.gallery()[:1]), top=5)
    other.erase(search.results[2], "A bystander")
    user.open(other.folder)
    assert len(user.results()) > 20


def test_an_erased_query_leaves_the_screen_with_its_results(user, searched, other):
    other.erase(searched.subject.query[0].key, "The wrong person")
    user.notice_changes()
    assert user.results() == [] and not any(picture.images for picture in searched.findChildren(Picture))
