"""A verdict belongs to one subject and one sighting, and none is lost."""

import threading
import time

from PySide6.QtTest import QTest

from faim_core import Case, Filter
from tests.window.user import CTRL, Key


def test_every_crop_that_a_verdict_covers_is_shown(user, searched, other):
    result = user.pick_with_several_crops()
    strip = searched.panel.comparison.frames
    shown = [user.item(strip, row)[0] for row in range(strip.model().rowCount())]
    assert f"×{len(shown)}" in user.tile_text(result.crop)
    user.click(searched.panel.review.buttons["possible"])
    user.settle()
    (verdict,) = other.verdicts()
    assert verdict.crops == tuple(crop.key for crop in shown) == result.sighting
    user.context(strip, "Add to the subject", row=1)
    user.settle()
    assert searched.subject.query[1].key == shown[1].key


def test_a_verdict_stays_when_another_frame_stands_for_the_sighting(user, searched, other):
    result = user.pick_with_several_crops()
    user.click(searched.panel.review.buttons["unsure"])
    (frame,) = other.crops(result.others[:1])
    user.settle()
    other.refine(only=Filter(camera=frame.camera, start=frame.time, end=frame.time))
    user.notice_changes()
    user.reopen(2)
    assert user.results() == [frame.path] and user.verdicts() == ["unsure"]


def test_a_verdict_on_part_of_a_sighting_says_so(user, searched, other, tmp_path):
    result = user.pick_with_several_crops()
    user.click(searched.panel.review.buttons["possible"])
    result.path.with_stem(f"{result.path.stem}-again").write_bytes(result.path.read_bytes() + b"another frame")
    other.index(tmp_path / "people")
    user.notice_changes()
    user.click(searched.results.notices.stale.action)
    user.pick(user.row_of(result.crop))
    covered = len(result.sighting)
    assert f"{covered} of {covered + 1} marked" in user.tile_text(result.crop)
    assert f"You marked {covered} of its {covered + 1} frames possible" in searched.panel.remarks.message.text()


def test_one_subjects_verdicts_never_show_on_anothers_results(user, searched, other):
    first = user.results()
    user.press(Key.Key_P)
    user.settle()
    other.search(searched.subject.query, top=50)
    user.notice_changes()
    user.open_subject(2)
    assert user.results() == first and searched.subject.search.subject == 2
    assert not any(user.verdicts()) and not searched.panel.review.buttons["possible"].isChecked()
    user.tab("Timeline")
    user.settle()
    assert not any(mark.verdicts for mark in searched.timeline.chart.order)
    user.reopen(1)
    assert user.verdicts()[0] == "possible"


def test_a_colleagues_verdict_arrives_without_disturbing_a_note(user, searched, other):
    review = searched.panel.review
    result = user.pick(0)
    user.click(review.buttons["possible"])
    user.press(Key.Key_N)
    QTest.keyClicks(review.note, "a red")
    other.mark(result, "excluded", "too tall", reviewer="<i>Second reviewer")
    other.set_clock(result.camera, offset=60)
    user.notice_changes()
    assert "possible" in user.tile_text(result.crop) and "verdicts differ" in user.tile_text(result.crop)
    assert searched.panel.remarks.message.text() == "<i>Second reviewer marked it excluded: too tall"
    assert review.note.hasFocus() and [verdict.note for verdict in other.verdicts()] == ["", "too tall"]
    QTest.keyClicks(review.note, " cap")
    user.press(Key.Key_Return)
    user.settle()
    assert [verdict.note for verdict in other.verdicts()] == ["too tall", "a red cap"]


def test_undo_takes_back_only_steps_taken_in_this_window_for_the_open_subject(user, other):
    other.mark(other.search(other.crops(other.gallery()[:1])).results[0], "possible")
    user.open(other.folder)
    user.press(Key.Key_X)  # on the same sighting
    user.search(5)
    user.press(Key.Key_U)
    user.open_subject(1)
    for _ in range(2):
        user.press(Key.Key_Z, CTRL)
    assert user.verdicts()[0] == "possible" and not user.window.banner.isVisible()
    assert [verdict.verdict for verdict in other.verdicts()] == ["possible", "unsure"]


def test_undo_leaves_a_step_that_another_program_took(user, searched, other):
    user.press(Key.Key_P)
    user.settle()
    other.mark(searched.subject.search.results[3], "unsure")
    user.press(Key.Key_Z, CTRL)
    user.settle()
    assert len(other.verdicts()) == 2 and user.window.banner.isVisible()


def test_verdicts_and_a_note_in_hand_are_logged_in_order_at_closing(user, searched, other, monkeypatch):
    mark = Case.mark_several
    closing = threading.Event()

    def slow_mark(*arguments):
        closing.wait(20)
        time.sleep(0.1)
        return mark(*arguments)

    monkeypatch.setattr(Case, "mark_several", slow_mark)
    results = searched.subject.search.results
    for key in (Key.Key_P, Key.Key_X, Key.Key_U):
        user.press(key)
    user.click_item(searched.results.grid, user.grid_row(0))
    user.press(Key.Key_N)
    QTest.keyClicks(searched.panel.review.note, "a cap")
    closing.set()
    user.window.close()
    logged = [entry.event for entry in other.log() if entry.action == "verdict"]
    assert [(each.crops[0], each.verdict, each.note) for each in logged] == [
        (results[0].crop, "possible", ""),
        (results[1].crop, "excluded", ""),
        (results[2].crop, "unsure", ""),
        (results[0].crop, "possible", "a cap"),
    ]


def test_a_verdict_that_cannot_be_logged_leaves_the_screen(user, searched, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Case, "mark_several", full_disk)
    user.press(Key.Key_P)
    assert not any(user.verdicts()) and "No space left" in user.window.banner.message.text()
