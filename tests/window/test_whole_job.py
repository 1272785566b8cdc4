"""An analyst's whole job on real people, by clicks and keys alone."""

import shutil

from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QPoint

from tests.window.user import CTRL, SHIFT, Key

SUBJECTS = {"0007": "First subject", "0031": "Second subject"}  # a file's name starts with its person's number
CORNER = QPoint(300, 150)


def hold_out(ward, person, still):
    """Take one of the person's frames out of the footage, and put it in a larger still. Return its size."""
    path = min(ward.glob(f"cam1/{person}*.jpg"))
    frame = Image.open(path)
    scene = Image.new("RGB", (640, 480), "grey")
    scene.paste(frame, CORNER.toTuple())
    scene.save(still)
    path.unlink()
    return QPoint(*frame.size)


def mark_all_of(user, person):
    """The names of the files stand in for the analyst's eye."""
    places = [place for place, each in enumerate(user.candidates()) if each.crop.path.name.startswith(person)]
    if places == list(range(len(places))):
        user.pick(places[-1], SHIFT)
    else:
        user.pick(places[0])
        for place in places[1:]:
            user.pick(place, CTRL)
    user.press(Key.Key_P)
    user.settle()


def test_two_subjects_are_found_marked_and_reported_on_in_under_40_actions(user, shared, tmp_path):
    ward = shutil.copytree(shared / "data" / "ward", tmp_path / "ward", ignore=shutil.ignore_patterns("*.csv"))
    sizes = {person: hold_out(ward, person, tmp_path / f"{person}.png") for person in SUBJECTS}
    user.click(user.window.start.new)
    user.submit(Name="Op Harbour 14/2027", Purpose="A test", Location=tmp_path)
    user.add(ward)
    user.settle()
    for person, name in SUBJECTS.items():
        user.click(user.page.subjects.new)
        user.choose(tmp_path / f"{person}.png")
        user.draw_box(CORNER, CORNER + sizes[person])
        user.submit_name(name)
        mark_all_of(user, person)
    user.click(user.page.header.report)
    user.submit(File=tmp_path / "report.pdf")
    user.settle()

    case = user.page.state.case
    for person, name in SUBJECTS.items():
        marked = case.crops(key for verdict in case.timeline(name) for key in verdict.crops)
        assert {crop.path for crop in marked} == set(ward.glob(f"*/{person}*.jpg"))
    pages = PdfReader(tmp_path / "report.pdf").pages
    text = "".join(page.extract_text() for page in pages)
    print(f"{user.actions} actions, {len(case.verdicts())} verdicts, {len(pages)} pages")
    assert "Second subject" in text and "First subject" not in text
    assert user.actions < 40 and len(pages) <= 8 and len(case.searches()) == 2
