"""Reports in HTML, CSV and PDF."""

import shutil
import tracemalloc

import pytest
from PIL import Image

from faim_core import Still
from faim_core.case.records.results import WEAK
from faim_core.case.wording import ROUTE_TITLES
from tests.case.helpers import (
    EVERYTHING,
    csv_report,
    gallery,
    html_report,
    key_of,
    put,
    report_texts,
    samples_of,
    tamper,
)
from tests.case.reports import page_texts, squeezed, text_of

MARKUP = '=HYPERLINK("x") <img src=x onerror=alert(1)> {{ 7 * 7 }}; Ünï'


@pytest.mark.parametrize("ending", ["html", "pdf"])
def test_a_report_holds_the_whole_account(faim, scene, ending):
    other = scene.unmarked[5]
    scene.case.mark(other, "possible", search=1)
    scene.case.mark(other, "unsure", MARKUP, search=1)
    head = scene.case.verify().head
    out = scene.root / f"report.{ending}"
    written = faim("report", scene.folder, out, "--analyst", "Analyst A")
    assert (written["head"], written["sha256"]) == (head, key_of(out))
    text = text_of(out)
    model = scene.case.status().model
    expected = ["A test", "Striped jumper", "Search 2", "none marked", "Same scar", MARKUP, head, "Analyst: Analyst A"]
    expected += [model.sha256, model.card_lines()[0], model.card_lines()[-1], *scene.marked.sighting]
    expected += ["1 possible, 1 unsure", f"{scene.marked.rank} in search 1", f"{other.rank} in search 1"]
    expected += [f"feasibility {route.feasibility:.2f}" for route in scene.marked.routes.values()]
    expected += [*ROUTE_TITLES.values(), "Timeline", "Glossary", "What the method cannot show", "Signature"]
    assert [phrase for phrase in expected if squeezed(phrase) not in text] == []
    assert text.count("Possible,marked") == 1 and "identified" not in text.lower()


def test_intermediaries_are_masked_unless_marked_or_asked_for(scene):
    page = html_report(scene.case)
    assert all(image["src"].startswith("data:image/jpeg") for image in page.images)
    (grey,) = set(page.pictures("Masked"))
    unmasked = html_report(scene.case, show_intermediaries=True)
    everyone = set(unmasked.pictures("Intermediary"))
    assert not unmasked.pictures("Masked") and everyone and grey not in everyone
    shown_anyway = {*scene.marked.sighting, key_of(scene.query)}
    links = {key for route in scene.marked.routes.values() for chain in route.chains[:1] for key in chain.crops}
    bystanders = [gallery(scene.case)[key] for key in sorted(links - shown_anyway)]
    text = " ".join(report_texts(scene.case))
    assert "masked" in text and not [crop for crop in bystanders if crop.path.name in text]
    scene.case.search(scene.query, top=EVERYTHING)
    scene.case.mark(bystanders[0], "unsure")
    assert set(page.pictures("Intermediary")) < set(html_report(scene.case).pictures("Intermediary")) & everyone


def test_the_spreadsheet_keeps_text_as_text(scene):
    scene.case.mark(scene.marked, "possible", MARKUP, search=1)
    marked, nowhere = csv_report(scene.case)
    assert (marked["path"], marked["verdict"], marked["note"]) == (str(scene.marked.path), "possible", "'" + MARKUP)
    assert marked["crops"].split() == list(scene.marked.sighting)
    assert float(marked["feasibility_A"]) == scene.marked.routes["A"].feasibility
    assert (nowhere["search"], nowhere["verdict"], nowhere["purpose"]) == ("2", "", "A test")


def test_a_marked_candidate_is_still_shown_when_its_file_is_gone(scene):
    scene.marked.path.unlink()
    scene.case.index(scene.crops)
    shutil.rmtree(scene.crops)
    page = html_report(scene.case)
    assert page.pictures("Candidate") and page.pictures("Candidate")[0] != page.pictures("Masked")[0]
    assert "thumbnail only" in page.text


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_chain_starts_at_the_query_picture_that_made_its_first_hop(faim, scene, place):
    """The other pictures, which are one file twice, show an outfit that the gallery lacks."""
    pictures = [samples_of(2)[0], samples_of(2)[0]]
    pictures.insert(place, put(scene.query, scene.root / "copy.jpg", b"other bytes"))
    search = scene.case.search(pictures, "Green hat", top=EVERYTHING)
    chained = [result for result in search.results if result.routes["A"].chains]
    result = max(chained, key=lambda result: result.routes["A"].chains[0].similarities[0])
    assert result.routes["A"].chains[0].query == place
    assert f"from query picture {place + 1}" in faim.run("results", scene.folder).stdout
    scene.case.mark(result, "possible")
    assert csv_report(scene.case, subject="Green hat")[0]["query_picture_A"] == str(place + 1)
    first, second, start, *_ = html_report(scene.case, subject="Green hat").pictures("Query")
    assert first != second and start == (second if place else first)


def test_every_warning_of_a_search_travels_with_it(faim, scene, monkeypatch):
    monkeypatch.setattr("faim_core.matching.explaining.strength_of", lambda *_: "weak")
    Image.open(samples_of(2)[0]).resize((16, 40)).save(scene.root / "tiny.png")
    search = scene.case.search(scene.root / "tiny.png", "Green hat")
    monkeypatch.undo()
    assert search.weak and WEAK in search.warnings and "Tiny" in " ".join(search.warnings)
    scene.case.mark(search.results[0], "unsure")
    assert faim("results", scene.folder)["warnings"] == list(search.warnings)
    for text in [faim.run("results", scene.folder).stdout, *report_texts(scene.case, subject="Green hat")]:
        assert [warning for warning in search.warnings if warning not in text] == []


def test_a_warning_that_rests_on_a_searchs_results_travels_too(scene, monkeypatch):
    monkeypatch.setattr("faim_core.case.report.searched.search_warnings", lambda made: [f"{len(made.results)} seen"])
    assert all(f"{len(scene.results)} seen" in text for text in report_texts(scene.case))


def test_every_report_says_that_the_log_was_tampered_with(faim, scene):
    tamper(scene.folder, "UPDATE log SET details = replace(details, 'possible', 'excluded')")
    assert "does not verify" in html_report(scene.case).text
    assert all("does not verify" in row["warnings"] for row in csv_report(scene.case))
    assert "does not verify" in faim.run("report", scene.folder, scene.root / "report.csv").stdout


@pytest.mark.parametrize(("ending", "most_stills"), [("csv", 1), ("html", 4)])
def test_a_reports_memory_does_not_grow_with_its_searches(scene, ending, most_stills):
    size = (1920, 1080)
    Image.open(scene.still).resize(size).save(scene.root / "large.jpg")
    for left in range(8):
        scene.case.search(Still.open(scene.root / "large.jpg", (300 + left, 100, 200, 400)), top=1)
    scene.case.report(scene.root / f"report.{ending}", subject=1)  # this loads the code
    tracemalloc.start()
    try:
        scene.case.report(scene.root / f"report.{ending}")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < most_stills * 3 * size[0] * size[1]


def test_a_report_overwrites_nothing_else_and_stays_out_of_sources(faim, scene):
    (scene.root / "mine.csv").write_text("my work")
    assert "already exists" in faim.fails("report", scene.folder, scene.root / "mine.csv")
    assert "inside the case or one of its sources" in faim.fails("report", scene.folder, scene.crops / "r.csv")
    assert "inside the case" in faim.fails("report", scene.folder, scene.folder / "r.csv")
    assert ".pdf, .html or .csv" in faim.fails("report", scene.folder, scene.root / "r.docx")
    assert (scene.root / "mine.csv").read_text() == "my work"


def test_an_altered_original_is_said_so_on_the_first_page_and_to_the_caller(scene):
    put(samples_of(2)[0], scene.marked.path)
    written = scene.case.report(scene.root / "report.pdf", "Striped jumper")
    assert written.warnings == ("An original has been altered or replaced in this report's sighting 1.",)
    assert squeezed(written.warnings[0]) in page_texts(written.path)[0]


def test_a_reference_whose_file_has_changed_is_said_so(scene):
    assert "No file with this hash" not in html_report(scene.case).text
    put(scene.still, scene.still, b"altered")
    assert "No file with this hash" in html_report(scene.case).text


def test_a_report_on_another_subject_is_kept_and_one_on_the_same_is_replaced(scene):
    out = scene.root / "served.html"
    scene.case.report(out, 1)
    first = scene.case.report(out, 1)
    (scene.root / "served (earlier 1).html").write_text("my work")
    (notice,) = scene.case.report(out, 2).warnings
    kept = scene.root / "served (earlier 2).html"
    assert str(kept) in notice and key_of(kept) == first.sha256 and len(list(scene.root.glob("served*"))) == 3


def test_the_first_page_says_when_the_order_across_cameras_is_assumed(scene):
    other = next(result for result in scene.unmarked if result.camera != scene.marked.camera)
    scene.case.mark(other, "unsure", search=1)
    assert "is assumed" not in html_report(scene.case).text
    scene.case.set_clock(other.camera, zone="Europe/Paris", offset=-90)
    text = html_report(scene.case).text
    assert "across cameras is assumed" in text and f"{other.camera} was recorded as 1 minute, 30 seconds fast" in text


@pytest.mark.parametrize(("old", "new"), [("possible", "certain"), ('"search": 1', '"search": 2')])
def test_a_verdict_that_was_edited_into_nonsense_is_named(faim, scene, old, new):
    tamper(scene.folder, "UPDATE log SET details = replace(details, ?, ?) WHERE action = 'verdict'", old, new)
    assert "(verdict) is damaged" in faim.fails("report", scene.folder, scene.root / "report.html")


def test_times_in_two_zones_are_also_given_in_one_and_a_reference_from_footage_has_its_own(scene):
    other = next(result for result in scene.unmarked if result.camera != scene.marked.camera)
    scene.case.mark(other, "unsure", search=1)
    scene.case.set_clock(other.camera, zone="Europe/Paris")
    scene.case.set_clock(scene.marked.camera, zone="Asia/Tokyo")
    text = html_report(scene.case).text
    assert text.count("\n= 2026-") == 1
    assert f"Reference 1: Camera {gallery(scene.case)[key_of(scene.query)].camera}, time 2026-" in text
