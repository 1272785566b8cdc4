"""Whom a report shows, and what it says of each sighting."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faim_core.case.report.sightings import overlapping
from tests.case.helpers import EVERYTHING, csv_report, gallery, html_report, key_of, result_with
from tests.case.reports import appearing, page_texts, squeezed, text_of

SUBJECT = "Striped jumper"


def shown_links(result):
    chains = [chain for route in result.routes for chain in result.chains_to_show(route)[:1]]
    return [key for chain in chains for key in chain.crops if key not in result.sighting]


def report_on(scene, ending="html", **options):
    return scene.case.report(scene.root / f"report.{ending}", SUBJECT, show_intermediaries=True, **options).path


def crops_of(scene, keys):
    return scene.case.crops(list(keys))


@pytest.fixture
def link(scene):
    """The sighting of an intermediary in the chains of `scene.marked`, as a later search lists it."""
    search = scene.case.search(subject=SUBJECT, top=EVERYTHING, use_verdicts=False)
    return result_with(search, shown_links(scene.marked)[0])


@pytest.mark.parametrize("ending", ["html", "pdf"])
def test_someone_whom_all_excluded_is_only_counted_and_one_in_dispute_is_shown(scene, link, ending):
    crops = crops_of(scene, link.sighting)
    assert appearing(report_on(scene, ending), crops)[0]
    scene.case.mark(link, "excluded", "A passer-by")
    scene.case.mark(link, "excluded", reviewer="Reviewer B")
    out = report_on(scene, ending)
    assert appearing(out, crops) == (set(), set())
    assert "namedhere:1sighting" in text_of(out) and re.search(r"Masked\d,excluded", text_of(out))
    assert "passer-by" not in text_of(out)
    assert Counter(row["verdict"] for row in csv_report(scene.case, subject=SUBJECT))["excluded"] == 2
    scene.case.mark(link, "possible", "Same shoes", reviewer="Reviewer B")
    out = report_on(scene, ending)
    assert appearing(out, crops) == (set(link.sighting), set(link.sighting))
    said = ["reviewers differ", "Excluded, marked", "A passer-by", "by Reviewer B", "Same shoes"]
    assert [words for words in said if squeezed(words) not in text_of(out)] == []


def test_another_subjects_people_are_neither_pictured_nor_named(scene, link):
    theirs = result_with(scene.case.search(scene.query, "Green hat", top=EVERYTHING), link.crop)
    scene.case.mark(theirs, "possible")
    scene.case.search([scene.query], SUBJECT)  # by mistake
    scene.case.search(scene.case.open_search(1).images, SUBJECT)
    crops = crops_of(scene, [*link.sighting, key_of(scene.query)])
    assert appearing(report_on(scene), crops) == (set(), set())
    cells = " ".join(report_on(scene, "csv").read_text("utf-8").split())
    assert [crop for crop in crops if crop.key in cells or crop.path.name in cells] == []
    assert not re.search("masked [0-9a-f]{64}", cells)
    assert "Green" not in text_of(report_on(scene))


def test_the_unmarked_frames_of_another_subjects_picture_are_masked(scene, link):
    key = shown_links(scene.marked)[0]
    scene.case.search(next(other for other in link.sighting if other != key), "Green hat")
    assert appearing(report_on(scene), crops_of(scene, [key])) == (set(), set())


def test_a_picture_that_was_searched_with_and_then_excluded_is_not_shown(scene, link):
    search = scene.case.refine(add=link)
    scene.case.mark(next(each for each in search.results if link.crop not in each.sighting), "unsure", search=search)
    crops = crops_of(scene, link.sighting)
    assert link.crop in appearing(report_on(scene), crops)[0]
    scene.case.mark(link, "excluded")
    assert appearing(report_on(scene), crops) == (set(), set())
    assert "sinceexcluded" in text_of(report_on(scene))


def test_a_chain_does_not_start_at_someone_who_was_possible_and_is_now_excluded(scene):
    search = scene.case.search(subject=SUBJECT, top=EVERYTHING)
    others = [result for result in search.results if scene.marked.crop not in result.sighting]
    led = next(each for each in others if any(c.reference for r in each.routes for c in each.chains_to_show(r)[:1]))
    scene.case.mark(led, "unsure")
    scene.case.mark(scene.marked, "excluded")
    assert appearing(report_on(scene), crops_of(scene, scene.marked.sighting)) == (set(), set())


def test_a_frame_that_was_split_off_takes_its_strength_and_chains_with_it(scene):
    scene.case.split_off(scene.marked.crop, search=1)
    scene.case.mark(scene.marked.crop, "excluded", search=1)
    out = report_on(scene)
    pictured, named = appearing(out, crops_of(scene, scene.marked.sighting))
    assert pictured == named == set(scene.marked.others)
    assert "Notrated.Thesearchrankeditbyaframe" in text_of(out) and "RouteA,feasibility" not in text_of(out)


def test_a_split_is_said_on_the_part_that_keeps_its_rank(scene):
    scene.case.split_off(scene.marked.others[0], search=1)
    assert "Areviewertook1frameoutofit" in text_of(report_on(scene))


def test_a_picture_that_was_removed_from_the_query_no_longer_stands_for_the_subject(scene, link):
    crops = crops_of(scene, [link.crop])
    search = scene.case.refine(add=link)
    assert "Reference2,takenfromthefootage" in text_of(report_on(scene))
    scene.case.refine(remove=link)
    assert appearing(scene.case.report(scene.root / "report.html", SUBJECT).path, crops) == (set(), set())
    other = next(each for each in search.results if not each.of_query and each.crop != scene.marked.crop)
    scene.case.mark(other, "unsure", search=search)
    first_page, *later = page_texts(report_on(scene, "pdf"))
    assert "Reference2" not in first_page and "Reference2,takenfromthefootage,sinceremoved" in "".join(later)


def test_a_candidate_that_became_a_reference_is_said_to_be_one_and_is_not_compared_with_itself(scene):
    scene.case.refine(1, add=scene.marked)
    assert "Reference2,takenfromsighting1" in text_of(report_on(scene))
    scene.case.erase(scene.still, "A bystander")
    page = html_report(scene.case, subject=1)
    assert "Reference erased" in page.text and not page.pictures("Reference")


def test_a_reference_from_an_excluded_sighting_is_warned_of(scene, link):
    scene.case.split_off(link.crop)
    scene.case.mark(link.others[0], "excluded")
    scene.case.refine(add=link.crop)
    text = text_of(report_on(scene))
    assert "Reference2wastakenfromasighting" in text and "namedhereexceptasareferencepicture" in text


def test_an_aided_rating_and_a_changed_verdict_come_with_what_went_before(scene):
    before = scene.unmarked[1]
    scene.case.mark(before, "excluded", search=1, reviewer="Reviewer B")
    scene.case.mark(before, None, search=1, reviewer="Reviewer B")
    scene.case.mark(result_with(scene.case.search(subject=SUBJECT, top=EVERYTHING), before.crop), "possible")
    scene.case.mark(scene.marked, "possible", "Only another note", search=1)
    text = html_report(scene.case, subject=SUBJECT).text
    assert f"Search 1, which used none, rated it {before.strength}, at rank {before.rank}." in text
    assert text.count(", aided") == 1 and "kept in the log: 1 verdict." in text
    assert len(re.findall("No longer stands: excluded, given .* by Reviewer B", text)) == 1


def test_a_report_says_where_an_erasure_has_changed_its_evidence(scene):
    assert "Anerasure" not in text_of(report_on(scene))
    scene.case.erase(shown_links(scene.marked)[0], "A bystander")
    pages = page_texts(report_on(scene, "pdf"))
    assert "Anerasurehasremoved" in pages[0] and "strongerchains" in "".join(pages)
    assert "oranotemaybemissing" not in "".join(pages)
    scene.case.erase(scene.marked.crop, "A bystander")
    assert "oranotemaybemissing" in text_of(report_on(scene))


def test_a_sighting_is_never_rated_by_a_search_that_started_from_it(scene):
    guided = result_with(scene.case.search(subject=SUBJECT, top=EVERYTHING), scene.marked.crop)
    scene.case.mark(guided, "possible", "Looked again")
    assert f"{scene.marked.rank}insearch1" in text_of(report_on(scene))
    first = scene.case.search(scene.query, "Green hat", top=1)
    scene.case.mark(scene.marked.crop, "possible", search=scene.case.browse(after=first.results, top=EVERYTHING))
    scene.case.mark(result_with(scene.case.refine(top=EVERYTHING), scene.marked.crop), "possible", "Looked again")
    text = html_report(scene.case, subject="Green hat").text
    assert "Not rated. The search started from" in text and "another subject" not in text
    assert "also marked for another subject" in scene.case.report(scene.root / "hat.csv", "Green hat").warnings[0]
    assert "for another subject of the case" in html_report(scene.case).text
    assert "started from a frame" in csv_report(scene.case, subject="Green hat")[-1]["warnings"]


def test_the_report_the_spreadsheet_and_the_export_number_sightings_alike(scene):
    for result in scene.unmarked[:4]:
        scene.case.mark(result, "unsure", search=1)
    rows = sorted(csv_report(scene.case, subject=SUBJECT), key=lambda row: row["sighting"])
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)
    text = text_of(report_on(scene))
    exported = scene.case.export_originals(scene.root / "served").folder
    for row in rows:
        crop = gallery(scene.case)[row["sha256"]]
        assert f"Sighting{row['sighting']},in{crop.path.parent}Frame1:{crop.path.name}" in text
        assert key_of(exported / f"subject-1/sighting-00{row['sighting']}/001-{crop.path.name}") == crop.key


@given(st.lists(st.lists(st.sampled_from("abcdefghij"), max_size=3)))
def test_verdicts_are_on_one_sighting_exactly_when_shared_crops_join_them(sets):
    expected = []
    for keys in filter(None, map(set, sets)):
        touched = [group for group in expected if group & keys]
        expected = [group for group in expected if not group & keys] + [keys.union(*touched)]
    assert sorted(map(sorted, overlapping(sets))) == sorted(map(sorted, expected))


def test_a_sighting_that_only_its_own_frame_found_is_not_set_beside_that_frame(scene):
    result = next(each for each in scene.results if scene.case.search(each, "Trial").results[0].of_query)
    scene.case.mark(result, "possible", search=1)
    search = scene.case.search(result, SUBJECT, use_verdicts=False)
    scene.case.mark(search.results[0], "possible", search=search, reviewer="Reviewer B")
    scene.case.erase(scene.still, "A bystander")  # and with it the results of search 1
    page = html_report(scene.case, subject=1)
    assert "Reference not shown" in page.text and not page.pictures("Reference")
