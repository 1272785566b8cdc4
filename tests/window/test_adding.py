"""The start page, a new case, adding a folder, and help."""

import re
import shutil
from pathlib import Path, PureWindowsPath

from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

import app
from app.window.glossary import GLOSSARY
from app.window.icons import application_icon, icon_font
from app.window.start import folder_name
from faim_core import Case, __version__
from tests.window.user import Key


def test_a_case_keeps_a_name_that_no_folder_could_have(user, tmp_path):
    user.click(user.window.start.new)
    assert "Give the case a name" in user.submit().problem.text()
    user.submit(Name="Op Harbour 14/2027", Purpose="A test", Location=tmp_path)
    user.settle()
    assert user.window.windowTitle().startswith("Op Harbour 14/2027")
    case = Case.open(tmp_path / "Op Harbour 14-2027")
    assert case.name == "Op Harbour 14/2027" and case.verify().ok
    user.menu("Case", "Close")
    user.context(user.window.start.recent, "Take off", row=0)
    assert not user.window.start.recent.isVisible() and case.folder.exists()


@given(st.text())
@example("nul.txt")
@example("..")
@example("é" * 300)
def test_any_name_gives_one_folder_that_every_system_takes(name):
    folder = folder_name(name)
    assert PureWindowsPath(folder).parts == (folder,) and len(folder.encode()) <= 255
    assert not re.search(r'[<>:"|?*\x00-\x1f]|[. ]$|^(nul|con)(\.|$)', folder, re.IGNORECASE)


def preview(user, folder):
    user.click(user.page.sources.add)
    user.choose(folder)
    return settled(user)


def settled(user):
    form = user.dialog()
    user.wait(lambda: not form.typing_timer.isActive())
    user.settle()
    return form


def untick(user, tree, name):
    (item,) = [item for row in range(tree.topLevelItemCount()) if (item := tree.topLevelItem(row)).text(0) == name]
    box = tree.visualItemRect(item)
    user.click(tree.viewport(), QPoint(box.left() + 10, box.center().y()))


def test_adding_shows_pictures_takes_a_camera_and_leaves_folders_out(user, case, crops):
    shutil.copytree(crops / "cam1", crops / "@eaDir")
    user.open(case)
    form = preview(user, crops)
    picture, _, _, time, source, _ = form.examples.cells.rows[0]
    assert not picture.isNull() and time.startswith("2026-03-0") and source == "from the file's name"
    assert form.summary.text().startswith("24 files") and "4 (thumbnails or previews)" in form.summary.text()
    untick(user, form.tree, "cam2")
    QTest.keyClicks(form.camera, "Front gate")
    assert "Cameras: Front gate (20)" in settled(user).summary.text()
    assert "6 cameras, which would all become “Front gate”" in form.warnings.message.text()
    user.submit()
    user.settle()
    assert [(camera.name, camera.crops) for camera in user.page.state.status.cameras] == [("Front gate", 20)]

    user.context(user.page.sources.folders, "Read it again", row=0)
    form = settled(user)
    assert form.camera.text() == "Front gate" and form.summary.text().startswith("20 files")
    untick(user, form.tree, "cam2")
    assert settled(user).summary.text().startswith("24 files")
    QTest.keyClick(form, Key.Key_Escape)
    shutil.copytree(crops / "cam1", crops / "cam3" / "Small thumbs")
    overlap, copies = preview(user, crops / "cam3").warnings.message.text().splitlines()
    assert "in the case already" in overlap and "“Small thumbs” may hold small copies" in copies


def test_adding_says_what_is_unknown_or_ignored(user, case, crops, tmp_path):
    plain = tmp_path / "plain"
    plain.mkdir()
    user.open(case)
    form = preview(user, plain)
    assert "no picture to add" in form.warnings.message.text() and not form.confirm.isEnabled()
    QTest.keyClick(form, Key.Key_Escape)
    shutil.copyfile(min(crops.rglob("*.jpg")), plain / "one.jpg")
    form = preview(user, plain)
    assert "No camera was found" in form.warnings.message.text() and "No time was" in form.warnings.message.text()
    (tmp_path / "list.csv").write_text("path,camera,time,weather\none.jpg,Gate,2026-03-02 10:00,wet\nlost.jpg,,,")
    QTest.keyClicks(form.metadata.edit, str(tmp_path / "list.csv"))
    first, second = settled(user).warnings.message.text().splitlines()
    assert "lost.jpg" in first and "ignored: weather" in second
    assert form.examples.cells.rows[0][2:5] == ("Gate", "2026-03-02 10:00:00", "from a CSV file")


def test_help_has_the_steps_the_glossary_the_keys_and_the_version(user):
    texts = {}
    for entry in ("How FAIM works", "Glossary", "Keys"):
        user.menu("Help", entry)
        dialog = user.dialog()
        texts[entry] = dialog.tabs.currentWidget().toPlainText()
        user.click(dialog.dismiss)
    assert "Review" in texts["How FAIM works"] and GLOSSARY["Sighting"] in texts["Glossary"]
    assert "Ctrl+L\nAudit log" in texts["Keys"] and "Ctrl+wheel" in texts["Keys"]
    assert not re.search(r"reciprocal|\bkr\b|JSON", " ".join(texts.values()))
    user.menu("Help", "How FAIM works")
    dialog = user.dialog()
    QTest.keyClicks(dialog.words, "RELINK")
    assert dialog.tabs.currentWidget().toPlainText().split()[4:] == ["Relink", *GLOSSARY["Relink"].split()]
    user.click(dialog.dismiss)
    user.menu("Help", "About")
    assert f"FAIM {__version__}" in [label.text() for label in user.dialog().findChildren(QLabel)]


def test_the_manuals_glossary_is_the_windows():
    page = (Path(__file__).parents[2] / "docs" / "glossary.md").read_text("utf-8")
    assert dict(re.findall(r"^\| (.+?) \| (.+) \|$", page, re.MULTILINE)[1:]) == GLOSSARY


def test_every_icon_exists(qapp):
    source = "".join(path.read_text("utf-8") for path in Path(app.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'"mdi6\.([a-z0-9-]+)"', source)) - set(icon_font().codes) == set()
    assert not application_icon().pixmap(32).isNull()
