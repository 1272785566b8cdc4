"""The start page, a new case, adding a folder, and help."""

import re
from pathlib import Path, PureWindowsPath

from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtWidgets import QLabel

import app
from app.window.icons import application_icon, icon_font
from app.window.start import folder_name
from faim_core import Case, __version__
from faim_core.case.glossary import GLOSSARY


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
    user.menu("Help", "About")
    assert f"FAIM {__version__}" in [label.text() for label in user.dialog().findChildren(QLabel)]


def test_the_manuals_glossary_is_the_windows():
    page = (Path(__file__).parents[2] / "docs" / "glossary.md").read_text("utf-8")
    assert dict(re.findall(r"^\| (.+?) \| (.+) \|$", page, re.MULTILINE)[1:]) == GLOSSARY


def test_every_icon_exists(qapp):
    source = "".join(path.read_text("utf-8") for path in Path(app.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'"mdi6\.([a-z0-9-]+)"', source)) - set(icon_font().codes) == set()
    assert not application_icon().pixmap(32).isNull()
