"""The window fits a small screen, claims nothing that is not so, and speaks plain words."""

import html
import re
import shutil

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel

from faim_core import Case, FaimError
from faim_core.case.records.results import OWN_FRAME
from resources import SAMPLE_GALLERY
from tests.window.user import SHIFT, Key, Role


def is_whole(widget):
    """Whether it has the room that it asks for, and all of it is in view."""
    inside = widget.window().rect().contains(QRect(widget.mapTo(widget.window(), QPoint()), widget.size()))
    return inside and widget.visibleRegion().boundingRect() == widget.rect()


def test_all_fits_a_small_screen_with_seven_pictures_two_sources_and_every_notice(user, other, tmp_path):
    pictures = other.crops(other.gallery()[:7])
    search = other.search(pictures, "A very long name " * 11, clothes="changed")
    other.mark(search.results[0], "possible")
    other.refine(reject=search.results[1])
    other.index(shutil.copytree(SAMPLE_GALLERY / "cam1" / "track004", tmp_path / "a second source"))
    user.open(other.folder)
    page = user.page
    user.tick(page.results.filters.timed)
    user.pick_with_chain("A")
    assert (user.window.width(), user.window.height()) == (1366, 768)
    buttons = [*page.panel.review.buttons.values(), page.header.report, page.header.again]
    assert all(is_whole(each) and each.width() >= each.sizeHint().width() for each in buttons)
    seventh = page.header.pictures[6]
    page.header.strip.ensureWidgetVisible(seventh)
    assert is_whole(seventh)
    user.click(seventh)
    assert page.panel.comparison.query.caption == ["Query picture 7 of 7", ""]
    user.select(page.results.filters.source, "a second source")
    assert {path.parent.name for path in user.results()} == {"a second source"}


def test_the_strangers_line_follows_the_last_candidate_that_is_not_weak(user, opened):
    user.search(2)
    grid = user.page.results.grid
    line = grid.rows.index(None)
    assert grid.rows[line - 1].result.strength != "weak"
    assert {each.result.strength for each in grid.rows[line + 1 :]} == {"weak"}
    above, across, below = (grid.visualRect(grid.model().index(row)) for row in (line - 1, line, line + 1))
    assert above.bottom() < across.top() < across.bottom() < below.top()
    assert user.tiles(Role.DisplayRole)[0].startswith("#1 Query's own")
    user.pick(line - 1)
    user.press(Key.Key_Right)
    assert grid.current is grid.rows[line + 1]


def test_only_routes_with_a_chain_take_room_and_a_candidates_own_frame_is_named(user, searched):
    routes = searched.panel.routes
    own_frames = 0
    empty = 0
    for place in range(0, len(user.candidates()), 3):
        result = user.pick(place)
        for name, row in routes.rows.items():
            assert row.isVisible() == bool(result.routes[name].chains)
            empty += not row.isVisible()
            while row.isVisible():
                for picture, reject, link in zip(row.pictures[1:], row.rejects, row.chain.crops):
                    assert (picture.accessibleName() == OWN_FRAME) == reject.isHidden() == (link.key in result.others)
                    own_frames += link.key in result.others
                if not row.next.isEnabled():
                    break
                user.click(row.next)
    assert own_frames and empty


def test_a_candidate_is_never_explained_by_its_own_verdict(user, searched):
    user.pick(0)
    user.pick(3, SHIFT)
    user.press(Key.Key_P)
    user.click(searched.header.again)
    routes = searched.panel.routes
    circular = [each for each in user.candidates() if each.result.references() & set(each.frames)]
    assert circular
    for candidate in circular:
        user.pick(user.row_of(candidate.key))
        starts = {chain.reference.key for row in routes.rows.values() for chain in row.chains if chain.reference}
        assert starts.isdisjoint(candidate.frames) and "started from it too" in routes.empty.text()


def test_a_time_is_shown_with_its_zone_and_its_source(user, searched, other, faim):
    other.set_clock(user.pick(1).camera, "Europe/Paris")
    user.notice_changes()
    found = searched.panel.comparison.found
    assert found.caption[1].endswith("UTC+01:00") and "UTC+01:00 from the file's name" in html.unescape(found.toolTip())
    assert faim("results", other.folder)["results"][1]["time_source"] == "name"


def test_a_case_without_times_offers_no_limit_or_order_by_time(user, tmp_path):
    (tmp_path / "plain").mkdir()
    for name, path in zip("abcdef", sorted(SAMPLE_GALLERY.rglob("*.jpg"))[::2]):
        shutil.copyfile(path, tmp_path / "plain" / f"{name}.jpg")
    Case.create(tmp_path / "case", "A test").index(tmp_path / "plain")
    user.open(tmp_path / "case")
    user.search(0)
    page = user.page
    assert user.results() and list(page.results.order.options) == ["rank"]
    assert not page.results.filters.timed.isEnabled() and not page.gallery.filters.timed.isEnabled()


def test_a_first_time_user_meets_no_jargon_and_no_places_gained(user, searched):
    user.pick_with_chain("A")
    window = user.window
    texts = [each.text() + each.toolTip() for kind in (QLabel, QAbstractButton) for each in window.findChildren(kind)]
    texts += [box.itemText(row) for box in window.findChildren(QComboBox) for row in range(box.count())]
    texts += [action.text() for action in window.menus.entries]
    texts += user.tiles(Role.DisplayRole) + user.tiles(Role.ToolTipRole)
    assert len(texts) > 200
    assert [text for text in texts if re.search(r"reciprocal|\bkr\b|GNN|JSON|↑", text)] == []


def test_an_error_names_a_control_and_good_news_is_not_coloured_as_a_warning(user, searched, monkeypatch):
    def damaged(*_, **__):
        raise FaimError("The stored features of a crop are damaged. Run `faim repair`.")

    monkeypatch.setattr(Case, "refine", damaged)
    user.click(searched.header.again)
    user.settle()
    assert user.window.banner.message.text().endswith("Choose Repair in the Gallery menu.")
    user.menu("Gallery", "Repair")
    user.settle()
    news = user.window.news
    ground = news.grab().toImage().pixelColor(1, 1)
    assert "No crop's records were damaged" in news.message.text() and ground.blue() > ground.red()
