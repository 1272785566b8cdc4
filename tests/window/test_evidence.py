"""What the window shows is true: the picture that made a hop, one corrected time, and what is only a thumbnail."""

from datetime import datetime, timedelta

from PySide6.QtTest import QTest

from app.window.images import to_image
from tests.window.user import Key, Role


def compared(user, hop):
    user.click(hop)
    dialog = user.dialog()
    names = [pane.caption[0].split(",")[0] for pane in dialog.panes]
    QTest.keyClick(dialog, Key.Key_Escape)
    return names


def test_a_chain_starts_at_the_query_picture_that_made_its_first_hop(user, other, tmp_path):
    paths = sorted((tmp_path / "people").rglob("*person01.jpg"), key=lambda path: path.name)
    search = other.search([paths[0], paths[-1]], top=30)  # on two days, so in two outfits
    starts = {}
    for place, result in enumerate(search.results):
        for name in result.routes:
            for position, chain in enumerate(result.chains_to_show(name)):
                starts.setdefault(chain.query, (place, name, position))
    assert 1 in starts and None in starts
    user.open(other.folder)
    user.reopen(1)
    for query, (place, name, position) in starts.items():
        stills = search.images if query is None else [search.images[query]]
        user.pick(place)
        row = user.page.panel.routes.rows[name]
        while row.position < position:
            user.click(row.next)
        assert row.pictures[0].images == [to_image(still.pixels) for still in stills]
        caption = "All query pictures together" if query is None else f"Query picture {query + 1}"
        assert row.pictures[0].accessibleName() == caption
        assert compared(user, row.hops[0])[:-1] == [still.path.name for still in stills]


def everywhere(user, row):
    """What the tile, the chain, the sighting's strip and the timeline say of the selected candidate."""
    page = user.page
    user.tab("Candidates")
    tips = [user.tiles(Role.ToolTipRole)[user.row_of(page.results.current.key)], row.pictures[-1].toolTip()]
    user.item(page.panel.comparison.frames, 0)
    tips.append(page.panel.comparison.frames.model().index(0).data(Role.ToolTipRole))
    user.tab("Timeline")
    user.settle()
    return [*tips, next(mark.tip for mark in page.timeline.chart.order if mark.verdicts)]


def test_a_corrected_time_and_a_new_path_show_everywhere_and_log_no_search(user, searched, other, tmp_path):
    row = user.pick_with_chain("A")
    result = searched.results.current.result
    user.click(searched.panel.review.buttons["possible"])
    assert all(f"Time: {result.time.replace('T', ' ')}" in tip for tip in everywhere(user, row))
    other.set_clock(result.camera, offset=-3600)
    user.notice_changes()
    corrected = datetime.fromisoformat(result.time) - timedelta(hours=1)
    assert all(f"Time: {corrected}" in tip for tip in everywhere(user, row))
    moved = (tmp_path / "people").rename(tmp_path / "moved")
    other.relink(tmp_path / "people", moved)
    user.notice_changes()
    assert all(str(moved) in tip for tip in everywhere(user, row))
    assert len(other.searches()) == 1


def test_a_thumbnail_that_stands_for_an_altered_or_offline_original_says_so(user, searched):
    row = user.pick_with_chain("A")
    result = searched.results.current.result
    assert [picture.flags for picture in row.pictures] == [[], [], []]
    link, candidate = row.chain.crops
    link.path.unlink()
    candidate.path.write_bytes(candidate.path.read_bytes() + b"edited")
    user.reopen(1)
    user.pick(user.row_of(result.crop))
    assert [picture.flags for picture in row.pictures] == [[], ["offline"], ["altered"]]
    assert "altered" in user.tile_text(result.crop) and "altered" in searched.panel.remarks.message.text()
    assert searched.panel.comparison.found.flags == ["altered"]
    assert "altered" in searched.panel.comparison.frames.model().index(0).data()
    user.click(row.hops[1])
    left, right = user.dialog().warnings.message.text().splitlines()
    assert "offline" in left and "altered" in right


def test_offline_files_are_counted_until_they_are_dropped(user, other, tmp_path):
    for path in sorted((tmp_path / "people").rglob("*.jpg"))[:3]:
        path.unlink()
    other.index(tmp_path / "people")
    user.open(other.folder)
    sources = user.page.sources
    assert "3 offline" in sources.folders.item(0).text() and "Offline: 3 files" in sources.warnings.message.text()
    user.context(sources.folders, "Drop offline", row=0)
    user.submit()
    user.settle()
    assert sources.folders.item(0).text() == "people (69)" and not sources.warnings.isVisible()
    assert user.page.tabs.tabText(1) == "Gallery (69)"


def test_merging_cameras_lifts_a_limit_that_names_the_lost_one(user, other):
    user.open(other.folder)
    filters = user.page.gallery.filters
    user.select(filters.camera, "cam1")
    user.search(0)
    everyone = user.results()
    user.select(user.page.results.filters.camera, "cam1")
    other.merge_cameras("cam1", "cam2")
    user.notice_changes()
    for choice in (filters.camera, user.page.results.filters.camera):
        assert "cam1" not in choice.options and choice.currentText() == "All cameras"
    assert user.results() == everyone
    assert user.page.gallery.grid.model().rowCount() == 72


def test_a_chain_that_starts_at_a_marked_crop_shows_that_crop_until_verdicts_are_ignored(user, other, tmp_path):
    paths = sorted((tmp_path / "people").rglob("*person01.jpg"), key=lambda path: path.name)
    other.search(paths[0], top=99)
    marked = other.mark(paths[-1], "possible").crops[0]  # on another day, so in another outfit
    search = other.refine()
    place, name = next(
        (place, name)
        for place, result in enumerate(search.results)
        for name in result.routes
        if [chain.reference for chain in result.chains_to_show(name)[:1]] == [marked]
    )
    user.open(other.folder)
    user.reopen(2)
    user.pick(place)
    row = user.page.panel.routes.rows[name]
    assert row.pictures[0].accessibleName() == "Marked possible"
    assert compared(user, row.hops[0])[0] == paths[-1].name
    assert search.results[place].standing in user.tiles(Role.DisplayRole)[place]
    user.click(user.page.results.notices.guided.action)
    user.settle()
    assert not any(result.references() for result in user.page.subject.search.results)
    assert user.page.results.notices.unguided.isVisible() and not user.page.results.notices.guided.isVisible()
