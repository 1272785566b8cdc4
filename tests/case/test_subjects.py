"""Subjects, refinements, verdicts and undoing."""

import pytest

from faim_core import FaimError
from tests.case.helpers import (
    EVERYTHING,
    actions,
    csv_report,
    gallery,
    html_report,
    key_of,
    links,
    listed,
    put,
    result_with,
    samples_of,
)


def opinions(case, subject=None):
    return [(verdict.verdict, verdict.crops) for verdict in case.verdicts(subject)]


def test_a_name_continues_its_subject_and_no_name_starts_a_new_one(faim, scene):
    assert faim("search", scene.folder, scene.query, "--subject", " striped  JUMPER ")["subject"] == 1
    assert faim("search", scene.folder, scene.query)["subject"] == 4
    assert faim("search", scene.folder, scene.query, "--subject", "Green hat")["subject"] == 5
    subjects = faim("subjects", scene.folder)["subjects"]
    assert [(subject["label"], subject["searches"]) for subject in subjects] == [
        ("Striped jumper", [1, 3]),
        ("Subject 2", [2]),
        ("Subject 4", [4]),
        ("Green hat", [5]),
    ]
    (verdict,) = subjects[0]["verdicts"]
    assert (verdict["path"], verdict["note"]) == (str(scene.marked.path), "Same scar")
    assert "Striped jumper: 2 searches, 1 verdict" in faim.run("subjects", scene.folder).stdout


def test_a_subject_is_searched_for_again_with_its_own_pictures(faim, scene):
    scene.still.unlink()
    again = faim("search", scene.folder, "--subject", "Striped jumper", "--ignore-verdicts")
    assert again["results"] == faim("results", scene.folder, 1)["results"]
    assert "needs 1 to" in faim.fails("search", scene.folder, "--subject", "Nobody yet")
    assert len(scene.case.subjects()) == 2


def test_a_subject_is_renamed_but_never_to_anothers_name(faim, scene):
    faim("rename-subject", scene.folder, "Subject 2", "Green hat")
    assert [subject.label for subject in scene.case.subjects()] == ["Striped jumper", "Green hat"]
    for name, cause in [("striped jumper", "already has"), ("Subject 1", "already has"), (" ", "1 to 200")]:
        assert cause in faim.fails("rename-subject", scene.folder, "Green hat", name)
    assert "no subject" in faim.fails("rename-subject", scene.folder, "Nobody", "Red coat")
    assert "no subject" in faim.fails("rename-subject", scene.folder, "Green hat", "Subject 9")


def test_one_subjects_verdicts_are_kept_off_anothers(faim, scene):
    other = scene.case.search(scene.query, "Green hat", top=EVERYTHING)
    assert scene.marked.crop in listed(other)
    assert "Marked" not in faim.run("results", scene.folder, other.id).stdout
    assert scene.case.verdicts("Green hat") == scene.case.timeline("Green hat") == []
    crops = scene.case.mark(scene.marked, "excluded", "Too tall", other).crops
    assert opinions(scene.case, "Striped jumper") == [("possible", scene.marked.sighting)]
    assert opinions(scene.case, "Green hat") == [("excluded", crops)]
    assert [len(subject.verdicts) for subject in scene.case.subjects()] == [1, 0, 1]
    assert len(faim("timeline", scene.folder, "--subject", "Striped jumper")["timeline"]) == 1


def test_a_report_on_one_subject_holds_nothing_of_another(faim, scene):
    scene.case.mark(scene.case.search(scene.query, "Green hat").results[0], "unsure", "Too tall")
    for name in ("report.html", "report.csv"):
        faim("report", scene.folder, scene.root / name, "--subject", "Green hat")
        text = (scene.root / name).read_text("utf-8")
        assert "Too tall" in text
        assert not [other for other in ("Same scar", "Striped jumper", "still.png") if other in text]
    assert "no subject" in faim.fails("report", scene.folder, scene.root / "other.csv", "--subject", "Nobody")


def test_a_verdict_needs_a_candidate_of_that_search(faim, scene):
    path = scene.results[0].path
    assert faim("mark", scene.folder, path, "unsure", "--search", 1)["search"] == 1
    assert "no candidate of search 2" in faim.fails("mark", scene.folder, scene.query, "unsure")
    assert "numbered 1 to 2" in faim.fails("mark", scene.folder, path, "unsure", "--search", 3)
    with pytest.raises(FaimError, match="no verdict"):
        scene.case.mark(path, "identified", search=1)


def test_a_key_serves_as_well_as_a_path(faim, scene):
    by_key = faim("search", scene.folder, key_of(scene.query))["results"]
    assert by_key == faim("search", scene.folder, scene.query)["results"]
    assert faim("mark", scene.folder, by_key[0]["crop"], "unsure")["path"] == by_key[0]["path"]


def test_a_path_that_holds_another_picture_now_is_not_marked(faim, scene):
    put(samples_of(2)[0], scene.results[0].path)
    assert "more than one picture" in faim.fails("mark", scene.folder, scene.results[0].path, "unsure", "--search", 1)
    assert len(scene.case.verdicts()) == 1


def test_a_sighting_has_one_verdict_whichever_frame_stands_for_it(faim, scene):
    other_frame = gallery(scene.case)[scene.marked.others[0]]
    scene.case.refine(1, add=put(other_frame.path, scene.root / "copy.jpg", b"other bytes"), method="direct")
    assert "Marked possible" in faim.run("results", scene.folder).stdout
    faim("mark", scene.folder, other_frame.path, "excluded")
    (verdict,) = scene.case.verdicts()
    assert verdict.verdict == "excluded" and set(verdict.crops) == set(scene.marked.sighting)
    assert [row["verdict"] for row in csv_report(scene.case) if row["verdict"]] == ["excluded"]


def test_a_verdict_never_spreads_to_a_crop_that_joins_its_sighting_later(faim, scene):
    later = put(scene.marked.path, scene.marked.path.with_stem(f"{scene.marked.path.stem}b"), b"a later frame")
    scene.case.index(scene.crops)
    search = scene.case.search(subject="Striped jumper", top=EVERYTHING)
    assert key_of(later) in result_with(search, scene.marked.crop).sighting
    assert opinions(scene.case) == [("possible", scene.marked.sighting)]
    assert "of its crops" in faim.run("results", scene.folder).stdout
    assert scene.case.mark(scene.marked, "unsure", search=1).crops == scene.marked.sighting


def test_each_reviewer_has_a_verdict_of_their_own(faim, scene):
    def mark(verdict, reviewer):
        faim("mark", scene.folder, scene.marked.path, verdict, "--search", 1, "--reviewer", reviewer)

    mark("possible", "Reviewer A")
    mark("excluded", "Reviewer B")
    mark("unsure", "reviewer a")
    own, *others = scene.case.verdicts()
    assert [(each.reviewer, each.verdict) for each in others] == [("Reviewer B", "excluded"), ("reviewer a", "unsure")]
    assert {each.operator for each in others} == {own.reviewer}
    assert "by Reviewer B" in html_report(scene.case).text
    mark("none", "Reviewer B")
    assert [verdict.verdict for verdict in scene.case.verdicts()] == ["possible", "unsure"]


def test_a_refinement_changes_what_is_given_and_keeps_the_rest(faim, scene):
    def refine(*options):
        return scene.case.open_search(faim("refine", scene.folder, "--subject", "Striped jumper", *options)["id"])

    refine("--top", 4, "--camera", "cam2", "--start", "2026-03-03")
    search = refine("--add", scene.query, "--clothes", "changed", "--camera", "")
    assert (search.subject, search.settings.top, search.settings.clothes) == (1, 4, "changed")
    assert (search.settings.only.camera, search.settings.only.start) == (None, "2026-03-03 00:00:00")
    assert [image.path for image in search.images] == [scene.still, scene.query]
    assert [image.path for image in refine("--remove", scene.still).images] == [scene.query]
    assert "not a picture of that query" in faim.fails("refine", scene.folder, "--remove", scene.still)
    assert "needs 1 to" in faim.fails("refine", scene.folder, "--remove", scene.query)
    assert opinions(scene.case, 1) == [("possible", scene.marked.sighting)]


def test_a_search_of_another_subject_is_not_refined_under_this_ones_name(faim, scene):
    assert faim.run("refine", scene.folder, "--subject", "Striped jumper", "--search", 2).exit_code != 0
    assert len(scene.case.searches()) == 2


def test_a_rejected_link_takes_no_part_for_that_subject_until_it_is_restored(faim, scene):
    link = links(scene.marked)[0]
    frames = result_with(scene.case.search(samples_of(2)[0], top=EVERYTHING), link).sighting
    faim("refine", scene.folder, "--search", 1, "--reject", gallery(scene.case)[link].path, "--top", EVERYTHING)
    assert set(scene.case.subjects()[0].rejected) == set(frames)
    for search in (scene.case.open_search(), scene.case.search(subject="Striped jumper", top=EVERYTHING)):
        assert not [key for key in frames if key in str(search.results)]
    assert link in listed(scene.case.search(samples_of(2)[0], "Green hat", top=EVERYTHING))
    restored = faim(
        "refine", scene.folder, "--subject", "Striped jumper", "--restore-links", "--top", 20, "--ignore-verdicts"
    )
    assert restored["results"] == faim("results", scene.folder, 1)["results"]


def test_undoing_takes_back_one_step_at_a_time_and_the_log_keeps_all(faim, scene):
    def undo():
        return faim("undo", scene.folder, "--subject", "Striped jumper")

    refined = scene.case.refine(1, reject=links(scene.marked)[0])
    scene.case.mark(scene.marked, "excluded", search=1)
    assert (undo()["action"], scene.case.verdicts()[0].note) == ("verdict", "Same scar")
    assert scene.case.latest_search(1) == refined.id
    assert undo()["search"] == scene.case.latest_search(1) == 1
    assert scene.case.subjects()[0].rejected == ()
    assert "undone since" in html_report(scene.case).text
    undo()
    assert scene.case.verdicts() == []
    assert "no verdict or refinement" in faim.fails("undo", scene.folder, "--subject", "Striped jumper")
    assert actions(scene.case).count("verdict") == 2 and scene.case.verify().ok


def test_after_undoing_a_refinement_the_next_step_is_for_the_same_subject(faim, scene):
    scene.case.refine(1, top=3)
    assert faim("undo", scene.folder)["subject"] == 1
    assert faim("refine", scene.folder, "--top", 5)["subject"] == 1


def test_an_undoing_that_names_its_step_takes_back_no_other(scene):
    given = scene.case.mark(scene.unmarked[0], "unsure", search=1)
    later = scene.case.mark(scene.unmarked[1], "excluded", search=1)
    with pytest.raises(FaimError, match="nothing was undone"):
        scene.case.undo(1, given)
    scene.case.undo(1, later)
    assert [verdict.verdict for verdict in scene.case.verdicts()] == ["possible", "unsure"]


def test_nobody_undoes_another_accounts_verdict(faim, scene, monkeypatch):
    monkeypatch.setenv("LOGNAME", "another-account")
    assert "no verdict or refinement" in faim.fails("undo", scene.folder, "--subject", "Striped jumper")
    assert len(scene.case.verdicts()) == 1


def test_looking_at_a_search_is_not_logged(faim, scene):
    before = scene.case.changes()
    assert [result["crop"] for result in faim("results", scene.folder, 1)["results"]] == [
        result.crop for result in scene.results
    ]
    assert faim("results", scene.folder)["id"] == 2
    assert scene.case.changes() == before
