"""Reports in HTML, CSV and PDF."""

import csv
import hashlib
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

MARKUP = '=HYPERLINK("x") <img src=x onerror=alert(1)> {{ 7 * 7 }}; Ünï'


@pytest.fixture
def people_in_crops():
    return "1345"  # enough for chains


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.images = "", []
        self.feed(path.read_text("utf-8"))

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.images += [dict(attributes)] * (tag == "img")


@pytest.mark.parametrize("ending", ["html", "pdf"])
def test_a_report_holds_the_whole_account(faim, qapp, case, worked, tmp_path, ending):
    faim("mark", case, worked[5]["path"], "possible", "--search", 1)
    faim("mark", case, worked[5]["path"], "excluded", "--search", 1, "--note", MARKUP)
    head, out = faim("verify", case)["head"], tmp_path / f"report.{ending}"
    assert faim("report", case, out)["head"] == head
    text = Page(out).text if ending == "html" else "".join(page.extract_text() for page in PdfReader(out).pages)
    candidate = hashlib.sha256(Path(worked[1]["path"]).read_bytes()).hexdigest()
    expected = [
        "A test",
        "rendered people only",
        "mAP 95.5",
        "Search 2",
        "none marked",
        "Same scar",
        MARKUP,
        head,
        candidate,
    ]
    expected += ["Possible: rank 2 ", "Excluded: rank 6 ", f"feasibility {worked[1]['routes']['C']['feasibility']:.2f}"]
    squeezed = re.sub(r"\s", "", text)
    assert [phrase for phrase in expected if phrase.replace(" ", "") not in squeezed] == []
    assert "Possible:rank6" not in squeezed


def test_intermediaries_are_masked_unless_marked_or_asked_for(faim, case, crops, worked, tmp_path):
    def intermediaries(*options):
        faim("report", case, tmp_path / "r.html", *options)
        images = Page(tmp_path / "r.html").images
        assert all(image["src"].startswith("data:image/jpeg") for image in images)
        return [{image["src"] for image in images if image["alt"] == alt} for alt in ("Masked", "Intermediary")]

    (grey,), shown = intermediaries()
    assert not shown
    masked, everyone = intermediaries("--show-intermediaries")
    assert not masked and len(everyone) > 1 and grey not in everyone
    links = {
        path
        for route in worked[1]["routes"].values()
        for chain in route["chains"][:1]
        for path in chain["intermediaries"]
    }
    intermediaries()
    faim("report", case, tmp_path / "r.csv")
    written = (tmp_path / "r.csv").read_text() + (tmp_path / "r.html").read_text()
    assert "masked" in written and not [link for link in links if link in written]
    Image.open(min(links)).save(tmp_path / "link.png")
    faim("search", case, tmp_path / "link.png", "--method", "direct")
    faim("mark", case, min(links), "unsure")
    assert len(intermediaries()[1] & everyone) == 1


def test_the_spreadsheet_keeps_text_as_text(faim, case, worked, tmp_path):
    faim("mark", case, worked[1]["path"], "possible", "--search", 1, "--note", MARKUP)
    faim("report", case, tmp_path / "r.csv")
    marked, nowhere = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert (marked["path"], marked["verdict"], marked["note"]) == (worked[1]["path"], "possible", "'" + MARKUP)
    assert float(marked["feasibility_A"]) == worked[1]["routes"]["A"]["feasibility"]
    assert (nowhere["search"], nowhere["verdict"], nowhere["purpose"]) == ("2", "", "A test")


def test_a_marked_candidate_is_still_shown_when_its_file_is_gone(faim, case, crops, worked, tmp_path):
    Path(worked[1]["path"]).unlink()
    faim("index", case, crops)
    shutil.rmtree(crops)
    faim("report", case, tmp_path / "r.html")
    sources = {image["alt"]: image["src"] for image in Page(tmp_path / "r.html").images}
    assert sources["Candidate"] != sources["Masked"]


def test_a_report_overwrites_nothing_else_and_stays_out_of_sources(faim, case, crops, worked, tmp_path):
    (tmp_path / "mine.csv").write_text("my work")
    assert "already exists" in faim.fails("report", case, tmp_path / "mine.csv")
    assert "inside the case or one of its sources" in faim.fails("report", case, crops / "r.csv")
    assert "inside the case" in faim.fails("report", case, case / "r.csv")
    assert ".pdf, .html or .csv" in faim.fails("report", case, tmp_path / "r.docx")
    assert (tmp_path / "mine.csv").read_text() == "my work"
