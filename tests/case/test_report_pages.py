"""How a report is laid out, whatever users wrote."""

import re
import sys

import pytest
from PIL import Image
from pypdf import PdfReader

from app.pdf import to_pdf
from faim_core import Cancelled, Case, FaimError
from tests.case.helpers import EVERYTHING, Page, actions, contents, images, job_that, put, run_program, samples_of
from tests.case.reports import page_texts, squeezed, text_of

MARKUP = '#panic("x") *a* _b_ $x$ <b> @c // d /* `e` \\ ]) </style><script> &amp; {{ 7 }}'
MILLIMETRE = 72 / 25.4


def starts_of_text(path):
    """Where each run of text begins, in millimetres from its page's left and lower edges."""
    starts = []

    def note(text, transform, matrix, *_):
        if text.strip():
            starts.append((transform[4] + matrix[4] * transform[0], transform[5] + matrix[5] * transform[3]))

    for page in PdfReader(path).pages:
        page.extract_text(visitor_text=note)
    return [(x / MILLIMETRE, y / MILLIMETRE) for x, y in starts]


def test_no_sighting_is_split_across_pages_and_each_page_has_its_header(scene):
    for number, result in enumerate(scene.results[:9]):
        scene.case.mark(result, "unsure", "\n".join(["A line"] * 3 * number + ["Last line"]), search=1)
    pages = page_texts(scene.case.report(scene.root / "report.pdf", "Striped jumper").path)
    headings = [len(re.findall(r"Sighting\d:unsure", page)) for page in pages]
    assert sum(headings) == 9 and headings == [page.count("Lastline") for page in pages]
    assert headings == [page.count("Candidate,frame1") for page in pages]
    for number, page in enumerate(pages, 1):
        assert page.startswith("caseStripedjumper") and page.endswith(f"Page{number}of{len(pages)}")


def test_long_text_is_all_there_and_stays_on_the_page(tmp_path):
    purpose = " ".join(f"purpose{number}" for number in range(1200))
    note = " ".join(f"note{number}" for number in range(2500)) + " " + "Z" * 3000
    case = Case.create(tmp_path / "case", purpose)
    case.index(put(samples_of(1)[0], tmp_path / ("F" * 200) / "a.jpg").parent)
    case.mark(case.search(samples_of(1)[1], "N" * 200).results[0], "possible", note, reviewer="R" * 200)
    out = case.report(tmp_path / "report.pdf").path
    text = text_of(out)
    assert len(re.findall(r"purpose\d+", text)) == 1200 and len(re.findall(r"note\d+", text)) == 2500
    lines = [line for page in PdfReader(out).pages for line in page.extract_text().splitlines()]
    assert text.count("Z") >= 3000 and max(line.count("Z") for line in lines) < 100
    assert [(x, y) for x, y in starts_of_text(out) if not (0 <= x < 196 and 0 <= y < 298)] == []


@pytest.mark.parametrize("ending", ["html", "pdf"])
def test_markup_stays_text_in_every_place(tmp_path, ending):
    case = Case.create(tmp_path / "case", f"1{MARKUP}", reference=f"2{MARKUP}")
    case.index(put(samples_of(1)[0], tmp_path / "crops" / "20260302-101500.jpg").parent, camera=f"3{MARKUP}")
    case.mark(case.search(samples_of(1)[1], f"4{MARKUP}").results[0], "unsure", f"5{MARKUP}", reviewer=f"6{MARKUP}")
    text = text_of(case.report(tmp_path / f"report.{ending}", analyst=f"7{MARKUP}").path)
    assert [number for number in range(1, 8) if squeezed(f"{number}{MARKUP}") not in text] == []


def test_other_scripts_keep_their_direction_and_no_character_is_lost_without_a_font(scene):
    scene.case.mark(scene.marked, "possible", "محمد علي\nΩμέγα Жук \U0003fffd", search=1)  # Unicode has no such one
    written = scene.case.report(scene.root / "report.pdf")
    text = text_of(written.path)
    assert "محمد" in text and "ΩμέγαЖук[U+3FFFD]" in text
    assert "no font" in written.warnings[0] and squeezed(written.warnings[0]) in text
    html = scene.case.report(scene.root / "report.html").path.read_text("utf-8")
    assert 'dir="rtl">“محمد علي”<' in html and 'dir="ltr">“Ωμέγα Жук \U0003fffd”<' in html


@pytest.mark.parametrize(("program", "error"), [("import time; time.sleep(600)", Cancelled), ("exit(9)", FaimError)])
def test_a_layout_that_is_cancelled_or_fails_writes_and_logs_nothing(scene, monkeypatch, program, error):
    monkeypatch.setattr("faim_core.case.report.pdf.TYPESETTER", [sys.executable, "-c", program])
    job = job_that(lambda job: error is Cancelled and job.cancel(), "Laying out pages", occurrence=2)
    with pytest.raises(error, match="cancelled|could not be laid out"):
        scene.case.report(scene.root / "report.pdf", job=job)
    assert not list(scene.root.glob("report*")) and "export" not in actions(scene.case)


def test_a_case_without_searches_verdicts_or_times_says_so(empty, tmp_path):
    def text():
        return text_of(empty.report(tmp_path / "report.pdf").path)

    assert "Nosearchhasbeenmade" in text()
    empty.index(put(samples_of(1)[0], tmp_path / "crops" / "a.jpg").parent)
    (result,) = empty.search(samples_of(1)[1]).results
    assert "Nosightingismarked" in text() and "Withoutaverdict:1candidate" in text()
    empty.mark(result, "possible")
    assert "Nosightinghasatime" in text() and "earliest" not in text()


def test_the_timeline_puts_sightings_where_their_corrected_times_are(empty, tmp_path):
    names = ["cam1/20260302-100000", "cam2/20260302-100000", "cam1/20260302-140000", "cam3/19990302-100000", "cam4/x"]
    for person, name in enumerate(names, 1):
        put(samples_of(person)[0], tmp_path / "crops" / f"{name}.jpg")
    empty.index(tmp_path / "crops")
    empty.set_clock("cam2", offset=3600)
    for result in empty.search(samples_of(1)[1]).results:
        empty.mark(result, "possible")
    out = empty.report(tmp_path / "report.html").path
    ten, fourteen, eleven = map(float, re.findall(r"translate\(([\d.]+)", out.read_text("utf-8")))
    assert (eleven - ten) / (fourteen - ten) == pytest.approx(1 / 4, abs=0.001)
    assert "not drawn: sighting 1." in Page(out).text and "not drawn: the last 1 sighting" in Page(out).text


def test_a_pdf_needs_no_qt_and_leaves_no_other_file(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    program = "import sys, faim_core; faim_core.Case.open(sys.argv[1]).report(sys.argv[2]); print(*sys.modules)"
    loaded = run_program(program, scene.folder, scene.root / "report.pdf").stdout.split()
    assert "Samescar" in text_of(scene.root / "report.pdf") and contents(tmp_path) == {}
    assert not {"PySide6", "torch", "numba", "typst"} & set(loaded)


def test_a_program_that_lends_a_converter_still_gets_its_pdf(scene):
    assert "Samescar" in text_of(scene.case.report(scene.root / "report.pdf", None, False, to_pdf).path)
    own = scene.case.report(scene.root / "own.pdf", to_pdf=str.encode).path
    assert own.read_bytes().startswith(b"<!DOCTYPE html>")


def test_a_report_on_a_person_of_ward_has_at_most_eight_pages(shared, empty, tmp_path):
    for path in images(shared / "data" / "ward"):
        if int(path.name[:4]) <= 5:
            put(path, tmp_path / "crops" / path.parent.name / path.name)
    empty.index(tmp_path / "crops")
    Image.open(min((tmp_path / "crops").rglob("0002*"))).save(tmp_path / "still.png")
    for result in empty.search(tmp_path / "still.png", top=EVERYTHING).results:
        empty.mark(result, "possible" if result.path.name.startswith("0002") else "excluded", "Jacket and bag")
    assert len(page_texts(empty.report(tmp_path / "report.pdf").path)) <= 8
