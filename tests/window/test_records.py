"""The audit log, verifying, reports and exported originals."""

import ast
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

import faim_core
from app.log_wording import Narrator, log_lines
from app.window.dialogs import BATCH, TextBox
from app.window.log_dialog import TOPICS
from app.window.remedies import for_window
from faim_core import Case
from faim_core.case.records.events import KINDS
from faim_core.case.store import connections
from tests.window.user import CTRL, Key


@pytest.fixture
def marked(other):
    """Red has a possible sighting, and Blue has none."""
    pictures = other.crops(other.gallery()[:2])
    search = other.search(pictures[0], "<b>Red")
    other.mark(search.results[0], "possible", "Same scar")
    other.search(pictures[1], "Blue")
    return other


def open_log(user):
    user.press(Key.Key_L, CTRL)
    log = user.dialog()
    user.settle()
    return log


def sentences(log):
    return [cells[-1] for cells in log.table.cells.rows]


def test_every_kind_of_log_entry_has_a_sentence():
    assert set(Narrator().sentences) == set(KINDS)
    assert {action for actions in TOPICS for action in actions} <= set(KINDS)


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).parents[1].glob("data/format-*.zip")), ids=lambda zip: zip.stem
)
def test_the_log_of_an_older_case_reads_as_sentences(archive, tmp_path):
    zipfile.ZipFile(archive).extractall(tmp_path)
    case = Case.open(next(tmp_path.rglob("case.db")).parent)
    case.upgrade()
    lines = list(log_lines(case.log()))
    assert len(lines) > 5 and not [line.sentence for line in lines if re.search(r"None|damaged|\bkr\b", line.sentence)]


def test_the_log_is_in_plain_sentences_and_shows_json_only_when_asked(user, marked, tmp_path):
    marked.set_clock("cam1", "Europe/London", -90)
    marked.rename_camera("cam1", "Gate")
    marked.merge_cameras("cam2", "cam3")
    marked.refine(1, clothes="changed", method="gnn")
    marked.undo("<b>Red")
    marked.redo("<b>Red")
    marked.rename_subject("Blue", "Navy")
    marked.report(tmp_path / "report.csv", "Navy")
    marked.export_originals(tmp_path / "originals")
    marked.repair()
    user.open(marked.folder)
    log = open_log(user)
    text = "\n".join(sentences(log))
    assert len(sentences(log)) == len(marked.log()) and not re.search(r"[{}\[\]]|None|\b(kr|gnn)\b", text)
    for expected in (
        "cam1: its clock is corrected for being 1 minute, 30 seconds fast, in the zone Europe/London.",
        "Search 1: searched for “<b>Red”, in any clothes",
        "Marked possible for “<b>Red”",
        "Named “Blue” “Navy”.",
        "Wrote a report on “Navy”, as CSV.",
    ):
        assert expected in text
    QTest.keyClicks(log.words, f"SCAR {marked.timeline()[0].crop.camera} possible")
    assert len(sentences(log)) == 1 and log.details.toPlainText().endswith("Note: “Same scar”")
    assert not log.replay.isEnabled()
    user.tick(log.stored)
    assert '"note": "Same scar"' in log.details.toPlainText()
    marked.erase(marked.timeline()[0].crop.key, "A test")
    user.wait(lambda: not user.page.findChildren(type(log)), seconds=20)


def test_a_search_is_replayed_from_the_log(user, marked):
    user.open(marked.folder)
    log = open_log(user)
    user.select(log.topic, "Searches")
    user.click(log.replay)
    user.wait(lambda: sentences(log)[0] == "Replayed search 2: it was the same.")
    assert log.agrees.isVisible() and not log.differs.isVisible()
    QTest.keyClick(log, Key.Key_Escape)
    marked.erase(marked.open_search(2).results[0].crop, "A test")
    user.notice_changes()
    log = open_log(user)
    QTest.keyClicks(log.words, "Blue searched")
    user.click(log.replay)
    user.wait(log.differs.isVisible)
    assert "Crops have been erased since" in log.differs.message.text() and not log.agrees.isVisible()
    assert "0 no longer listed" in log.differs.message.text() and ": now rank 1" in log.details.toPlainText()
    QTest.keyClicks(log.words, " nothing")
    assert not log.differs.isVisible() and log.details.toPlainText() == "No entry is listed."


def test_damaged_entries_leave_the_others_readable(marked):
    entries = marked.log()
    entries[1].row = entries[1].row._replace(details="{")
    entries[-1].row = entries[-1].row._replace(details=entries[-1].row.details.replace('"any"', '"other"'))
    damaged = [line.entry for line in log_lines(entries) if "is damaged" in line.sentence]
    assert damaged == [entries[1], entries[-1]]


def verdict_of(user):
    user.menu("Case", "Verify")
    verdict = user.dialog().verdict
    shown = (verdict.objectName(), verdict.message.text())
    return *shown, user.read()


def test_verifying_is_green_only_when_the_originals_were_checked(user, other, tmp_path):
    user.open(Case.create(tmp_path / "empty", "A test").folder)
    assert verdict_of(user)[:2] == ("notice", "The case's own records are as recorded, but no original was checked.")
    user.menu("Case", "Close")
    user.open(other.folder)
    assert verdict_of(user)[:2] == ("success", "All is as recorded.")
    shutil.move(tmp_path / "people", tmp_path / "unplugged")
    colour, verdict, details = verdict_of(user)
    assert colour == "notice" and "no original was checked" in verdict and "All is" not in details
    shutil.move(tmp_path / "unplugged", tmp_path / "people")
    with connections.for_writing(other.folder / "case.db") as db:
        db.execute("UPDATE thumbnails SET jpeg = x'00' WHERE crop = 1")
    colour, verdict, details = verdict_of(user)
    assert (colour, verdict) == ("banner", "The case is not as recorded: 1 problem.")
    assert "Repair" in details and "faim " not in details


def test_findings_are_checked_against_a_report_and_saved_over_no_file(user, marked, tmp_path):
    head = marked.report(tmp_path / "report.csv").head
    original = min((tmp_path / "people").rglob("*.jpg"))
    before = original.read_bytes()
    user.open(marked.folder)
    user.menu("Case", "Verify")
    for typed, colour in ((head[::-1], "banner"), (f"{head[:32]} {head[32:]}", "success")):
        user.click(user.dialog().against_report)
        user.submit(Head=typed)
        assert user.dialog().verdict.objectName() == colour
    user.click(user.dialog().save)
    user.choose(tmp_path / "checked")
    user.settle()
    assert f"holds the head {head}" in (tmp_path / "checked.txt").read_text("utf-8")
    user.menu("Case", "Verify")
    user.click(user.dialog().save)
    user.choose(original)
    user.settle()
    assert original.read_bytes() == before and "already exists" in user.window.banner.message.text()
    user.menu("Case", "Verify")
    user.click(user.dialog().save)
    user.choose(original.with_name("checked.txt"))
    user.settle()
    assert not original.with_name("checked.txt").exists() and "only read" in user.window.banner.message.text()


def test_a_refresh_does_not_make_verifying_forget_a_changed_or_deleted_file(user, other, tmp_path):
    changed, deleted, *_ = sorted((tmp_path / "people").rglob("*.jpg"))
    changed.write_bytes(changed.read_bytes() + b"other bytes")
    deleted.unlink()
    other.index(tmp_path / "people")
    user.open(other.folder)
    colour, _, details = verdict_of(user)
    assert colour == "notice" and f"changed file at {changed}" in details and f"did not find {deleted}" in details


def test_no_message_of_the_core_sends_a_user_of_the_window_to_the_command_line():
    found = []
    for path in Path(faim_core.__file__).parent.rglob("*.py"):
        if "report" in path.parts[-3:]:  # a report's text is for its reader, who may be an expert
            continue
        tree = ast.parse(path.read_text("utf-8"))
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings]
        found += [text for text in texts if isinstance(text, str) and re.search(r"`faim| --[a-z]", for_window(text))]
    only_for_importing_a_model = ("Leave --size out", "faim import-model FILE.onnx")
    assert [text for text in found if not any(words in text for words in only_for_importing_a_model)] == []


def test_a_report_on_one_subject_is_named_written_and_opened(user, marked, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())))
    user.open(marked.folder)
    for _ in range(2):
        user.press(Key.Key_E, CTRL)
        form = user.dialog()
        user.select(form.subject, "<b>Red")
        user.select(form.format, "Web page (HTML)")
        user.submit(Analyst="Analyst 7")
        user.settle()
    first, second = opened
    assert first != second and first.parent == tmp_path and "-b-Red" in first.name and first.suffix == ".html"
    page = first.read_text("utf-8")
    assert "Analyst 7" in page and "Same scar" in page and "Blue" not in page
    assert user.window.news.isVisible() and not user.window.banner.isVisible()


def test_an_incomplete_export_of_originals_is_never_shown_as_a_success(user, marked, tmp_path):
    user.open(marked.folder)
    user.menu("Case", "Export originals")
    form = user.dialog()
    user.select(form.subject, "Blue")
    assert "nothing to export" in user.submit().problem.text()
    user.select(form.subject, "<b>Red")
    user.submit(New="whole")
    user.settle()
    assert len(list((tmp_path / "whole").rglob("*.jpg"))) == len(marked.timeline()[0].crops)
    assert user.window.news.isVisible() and not user.window.banner.isVisible()
    marked.mark(marked.open_search(1).results[1], "unsure", search=1)
    marked.timeline()[0].crop.path.unlink()
    user.menu("Case", "Export originals")
    user.select(user.dialog().subject, "All subjects")
    user.submit(New="partial")
    user.settle()
    assert user.window.banner.isVisible() and not user.window.news.isVisible()


def test_a_long_list_arrives_whole(qtbot):
    lines = [str(number) for number in range(3 * BATCH + 1)]
    box = TextBox("Numbers", lines)
    qtbot.addWidget(box)
    assert box.blockCount() == BATCH
    qtbot.waitUntil(lambda: box.toPlainText().splitlines() == lines)
