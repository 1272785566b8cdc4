"""Review at speed: keys act on what the user means, nothing is lost, and looking is no search."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.case.helpers import actions
from tests.window.user import CTRL, LEFT, PLAIN, SHIFT, Key


def logged(case):
    return [(verdict.crop.key, verdict.verdict, verdict.note) for verdict in case.verdicts()]


def scroll(widget, notches):
    at = QPointF(widget.rect().center())
    no_button = Qt.MouseButton.NoButton
    wheel = QWheelEvent(
        at, at, QPoint(), QPoint(0, 120 * notches), no_button, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(widget, wheel)


@pytest.mark.parametrize("showing", ["Show all", "Hide reviewed"])
def test_a_note_typed_straight_after_a_verdict_key_goes_to_that_candidate(user, searched, other, showing):
    user.select(searched.results.showing, showing)
    searched.panel.review.grace.setInterval(600_000)  # however slow this computer is
    first, second = user.candidates()[:2]
    user.press(Key.Key_U)
    user.press(Key.Key_N)
    assert searched.results.current.key == first.key
    user.type("purple top")
    user.press(Key.Key_Return)
    user.settle()
    assert logged(other) == [(first.key, "unsure", "purple top")] and searched.results.current.key == second.key
    assert (first.key in [each.key for each in user.candidates()]) == (showing == "Show all")


def test_after_a_look_at_the_next_candidate_a_note_goes_to_that_one_and_the_field_says_so(user, searched, other):
    review = searched.panel.review
    first, second = user.candidates()[:2]
    user.press(Key.Key_P)
    assert "#1, which you have just marked" in review.note.placeholderText()
    user.wait(lambda: review.note.placeholderText() == "Note on #2 (N)")
    user.press(Key.Key_N)
    user.type("a stranger")
    for key in (Key.Key_Return, Key.Key_X):
        user.press(key)
    user.type("a")  # with the note closed, a stray letter adds no picture
    user.settle()
    assert logged(other) == [(first.key, "possible", ""), (second.key, "excluded", "a stranger")]
    assert len(other.searches()) == 1


def test_a_link_that_is_marked_possible_cannot_be_rejected_and_a_double_click_rejects_one(user, searched, other):
    row = user.pick_with_chain("A")
    link = row.chain.crops[0]
    other.mark(link, "possible")
    user.notice_changes()
    assert row.rejects[0].isHidden() and row.pictures[1].caption[1] == "Marked possible"
    menu = user.context_menu(row.pictures[1])
    assert [action.isEnabled() for action in menu.actions() if action.text().startswith("Reject")] == [False]
    menu.close()
    other.mark(link, None)
    user.notice_changes()
    user.click(row.rejects[0])
    reject = user.pick_with_chain("A").rejects[0]
    QTest.mouseDClick(reject, LEFT)
    QTest.mouseRelease(reject, LEFT)
    user.settle()
    assert len(other.searches()) == 2


def test_what_is_typed_after_n_never_acts_as_keys(user, searched, other):
    first, second, third = user.candidates()[:3]
    user.press(Key.Key_N)  # before any verdict
    user.type("purple")
    user.press(Key.Key_Escape)
    user.press(Key.Key_P)
    user.pick(0)
    user.pick(2, SHIFT)
    user.press(Key.Key_N)  # with several selected, whose verdicts differ
    user.type("extra cap")
    user.press(Key.Key_Return)
    user.settle()
    notes = other.notes()
    assert logged(other) == [(first.key, "possible", "purple")]
    assert notes[third.key] == "extra cap" and second.key not in notes


def test_arrows_and_letters_both_go_on_working_after_any_control_is_used(user, searched):
    results = searched.results
    comparison = searched.panel.comparison
    for use in (
        lambda: user.click(user.pick_with_chain("A").rejects[0]),
        lambda: user.click(results.undo),
        lambda: user.click(searched.panel.controls.closer),
        lambda: user.click(searched.panel.controls.brightness),
        lambda: user.click_item(comparison.frames, 0),
        lambda: [user.click(comparison.all_frames), QTest.keyClick(user.dialog(), Key.Key_Escape)],
        lambda: user.click(searched.panel.review.buttons["unsure"]),
        lambda: user.select(results.order, "By time"),
        lambda: user.select(results.order, "Best first"),
        lambda: user.select(searched.header.clothes, "In the same clothes"),
        lambda: user.open_subject(1),
        lambda: [user.tab("Coverage"), user.tab("Candidates")],
    ):
        user.pick(1)
        use()
        user.settle()
        place = user.row_of(results.current.key)
        is_last = place + 1 == len(user.candidates())
        user.press(Key.Key_Left if is_last else Key.Key_Right)
        assert user.row_of(results.current.key) == place + (-1 if is_last else 1)


def test_keys_mark_nothing_past_the_end_or_out_of_sight_or_by_being_held(user, searched, other):
    last = user.pick(len(user.candidates()) - 1)
    for key in (Key.Key_P, Key.Key_X, Key.Key_X):
        user.press(key)
    assert "last tile" in searched.panel.hint.text()
    user.pick(0)
    user.press(Key.Key_U)
    QApplication.sendEvent(user.focused(), QKeyEvent(QKeyEvent.Type.KeyPress, Key.Key_U, PLAIN, "u", autorep=True))
    user.tab("Gallery")
    user.press(Key.Key_X)
    user.press(Key.Key_Z, CTRL)
    user.settle()
    assert [verdict for _, verdict, _ in logged(other)] == ["possible", "unsure"] and logged(other)[0][0] == last.crop
    assert actions(other).count("verdict") == 2


def test_a_note_outlasts_a_second_click_another_verdict_and_having_none(user, searched, other):
    review = searched.panel.review
    key = user.pick(1).crop
    user.click(review.buttons["possible"])
    user.click(review.note)
    user.type("a cap")
    user.click(review.buttons["possible"])
    user.settle()
    assert logged(other) == [(key, "possible", "a cap")] and review.buttons["possible"].isChecked()
    user.press(Key.Key_Backspace)
    user.settle()
    assert logged(other) == [] and review.note.text() == "a cap"
    user.press(Key.Key_X)
    user.settle()
    assert logged(other) == [(key, "excluded", "a cap")]


def test_an_excluded_candidate_cannot_join_the_query(user, searched, other):
    user.pick(1)
    user.click(searched.panel.review.buttons["excluded"])
    user.press(Key.Key_A, CTRL | SHIFT)
    user.settle()
    assert len(other.searches()) == 1 and "excluded" in user.window.news.message.text()
    menu = user.context_menu(searched.results.grid, user.grid_row(1))
    assert [action.isEnabled() for action in menu.actions() if action.text().startswith("Add")] == [False]
    menu.close()


def test_searching_again_from_the_same_crop_shows_that_subjects_verdicts(user, searched, other):
    user.press(Key.Key_P)
    user.search(9)
    user.search(0)
    assert user.verdicts()[0] == "possible" and searched.subject.id == 1 and len(other.searches()) == 2


def test_looking_paging_and_filtering_log_nothing_but_a_verdict_on_a_later_page_replays(user, opened):
    user.search(0)
    page = user.page
    case = page.state.case
    before = case.changes()
    user.tab("Gallery")
    crop = user.click_item(page.gallery.grid, 7)
    user.wait(lambda: page.gallery.preview.pane.image.height() == crop.height)
    user.tab("Candidates")
    scroll(page.header.clothes, -1)
    user.select(page.results.filters.camera, "cam2")
    assert {candidate.crop.camera for candidate in user.candidates()} == {"cam2"}
    user.select(page.results.filters.camera, "All cameras")
    user.press(Key.Key_End)
    assert [candidate.result.rank for candidate in user.candidates()] == list(range(1, 101))
    assert case.changes() == before and page.results.progress.text() == "0 of 100 reviewed"
    far = user.pick(70)
    user.press(Key.Key_U)
    user.settle()
    assert len(case.searches()) == user.history().count() == 1 and case.replay(1).same
    QTest.keyClick(user.dialog(), Key.Key_Escape)
    user.search(30)
    user.tab("Timeline")
    page.timeline.sighting_chosen.emit(case.verdicts()[0])
    user.settle()
    assert page.results.current.result == far and user.tile_text(far.crop).startswith("Marked earlier\nunsure")


def test_several_are_marked_as_one_step_that_is_undone_and_redone(user, searched, other):
    results = searched.results
    user.pick(1)
    user.pick(3, SHIFT)
    user.pick(5, CTRL)
    user.press(Key.Key_X)
    marked = ["", "excluded", "excluded", "excluded", "", "excluded", ""]
    assert user.verdicts()[:7] == marked and user.row_of(results.current.key) == 6
    assert results.progress.text() == f"4 of {len(user.candidates())} reviewed"
    user.press(Key.Key_Z, CTRL)
    assert not any(user.verdicts()) and not other.verdicts()
    assert (
        results.outcome.text() == "Undid the verdict on 4 sightings" and "4 selected" in searched.panel.summary.text()
    )
    assert [user.row_of(each.key) for each in results.grid.selected] == [1, 2, 3, 5]
    user.click(results.redo)
    assert user.verdicts()[:7] == marked and len(other.verdicts()) == 4


def test_excluding_all_the_rest_keeps_earlier_verdicts_and_they_share_one_note(user, searched, other):
    searched.panel.review.grace.setInterval(600_000)
    for key, modifier in [
        (Key.Key_P, PLAIN),
        (Key.Key_U, PLAIN),
        (Key.Key_A, CTRL),
        (Key.Key_X, PLAIN),
        (Key.Key_N, PLAIN),
    ]:
        user.press(key, modifier)
    user.type("strangers")
    user.press(Key.Key_Return)
    rest = len(user.candidates()) - 2
    assert [each[1:] for each in logged(other)] == [
        ("possible", ""),
        ("unsure", ""),
        *[("excluded", "strangers")] * rest,
    ]


def test_review_goes_on_when_the_last_tile_was_only_the_last_so_far(user, opened):
    user.search(0)
    user.press(Key.Key_End)
    QTest.keyClick(user.page.results.grid, Key.Key_X)
    user.settle()
    assert user.page.results.current.result.rank == 51


def test_a_subject_keeps_its_place_and_its_search_when_another_is_opened_and_can_be_removed(user, searched, other):
    marked = user.pick(2).crop
    user.press(Key.Key_U)
    place = user.pick(6).crop
    user.search(5)
    user.open_subject(1)
    assert searched.results.current.key == place
    user.press(Key.Key_R, CTRL)
    user.open_subject(2)
    assert other.subjects()[0].searches == (1, 3)
    for subject in (1, 2):
        user.open_subject(subject)
        user.menu("Subject", "Remove")
        user.submit()
        user.settle()
    assert [row.subject for row in searched.subjects.rows] == [1] and searched.invitation.isVisible()
    user.press(Key.Key_W, CTRL)
    user.open(other.folder)
    assert marked in user.page.results.current.frames


def test_candidates_are_hidden_filtered_by_verdict_and_sorted_by_time(user, searched):
    results = searched.results
    everyone = user.results()
    for key in (Key.Key_P, Key.Key_X, Key.Key_P, Key.Key_H):
        user.press(key)
    assert user.results() == everyone[3:]
    user.press(Key.Key_U)
    assert user.results() == everyone[4:] and results.current.crop.path == everyone[4]
    user.select(results.showing, "Only possible")
    assert user.results() == [everyone[0], everyone[2]]
    user.select(results.showing, "Show all")
    user.select(results.order, "By time")
    assert user.results() == sorted(everyone, key=lambda path: path.name) and None not in results.grid.rows


@pytest.mark.parametrize("frame", [0, 1])
def test_a_tile_opens_to_its_frames_and_a_wrong_one_is_split_off(user, searched, other, frame):
    result = user.pick_with_several_crops()
    place = user.row_of(result.crop)
    user.click(searched.panel.review.buttons["possible"])
    user.double_click_item(searched.results.grid, user.grid_row(place))
    dialog = user.dialog()
    user.wait(lambda: dialog.grid.model().rowCount() == len(result.sighting))
    wrong = user.click_item(dialog.grid, frame).key
    user.click(dialog.split)
    assert user.verdicts()[user.row_of(wrong)] == "" and wrong not in other.verdicts()[0].crops
    assert "Split from" in user.tile_text(result.others[0]) and result.standing in user.tile_text(result.crop)
    user.pick(user.row_of(result.others[0]))
    assert not any(row.isVisible() for row in searched.panel.routes.rows.values())
    assert searched.panel.routes.height() < searched.panel.height() / 5
    user.press(Key.Key_Z, CTRL)
    assert user.candidates()[place].result == result and other.verdicts()[0].crops == result.sighting
    assert searched.panel.routes.height() > searched.panel.height() / 3


def test_the_large_view_shows_the_chosen_frame_zoomed_and_brightened_with_the_query(user, searched):
    comparison = searched.panel.comparison
    result = user.pick_with_several_crops()
    user.press(Key.Key_Period)
    user.settle()
    assert comparison.frame.key == result.others[0] and comparison.found.image.height() == comparison.frame.height

    def lightness():
        return [pane.grab().toImage().pixelColor(pane.rect().center()).value() for pane in panes]

    panes = (comparison.query, comparison.found)
    heights = [pane.place().height() for pane in panes]
    scroll(comparison.found, 2)
    assert [pane.place().height() for pane in panes] == pytest.approx([1.25**2 * height for height in heights])
    plain = lightness()
    for _ in range(4):
        user.press(Key.Key_BracketRight)
    assert lightness() == pytest.approx([min(2 * value, 255) for value in plain], abs=3)
    user.press(Key.Key_0)
    assert [pane.place().height() for pane in panes] == heights and searched.panel.controls.brightness.value() == 0
    user.press(Key.Key_C)
    user.wait(lambda: comparison.found.place().height() > 1.5 * heights[1])
