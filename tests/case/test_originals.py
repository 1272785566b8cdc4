"""Exporting the originals of possible and unsure sightings."""

import shutil

import pytest

from faim_core import Cancelled, Case, FaimError
from tests.case.helpers import actions, contents, csv_rows, gallery, images, job_that, key_of, put, read_only


def copied_hashes(folder):
    return {key_of(path) for path in images(folder)}


def test_the_possible_and_unsure_originals_are_copied_listed_and_logged(faim, scene):
    unsure, excluded, disputed = scene.unmarked[:3]
    scene.case.mark(unsure, "unsure")
    scene.case.mark(excluded, "excluded")
    scene.case.mark(disputed, "excluded")
    scene.case.mark(disputed, "possible", reviewer="=Reviewer B")
    theirs = next(each for each in scene.case.open_search(2).results if each.crop not in scene.marked.sighting)
    scene.case.mark(theirs, "possible", search=2)
    before = contents(scene.crops)
    out = scene.root / "served"
    exported = faim("export-originals", scene.folder, out, "--subject", "Striped jumper")
    expected = {*scene.marked.sighting, *unsure.sighting, *disputed.sighting}
    assert copied_hashes(out) == expected and exported["files"] == len(expected)
    sums = [line.split("  ") for line in (out / "SHA256SUMS").read_text("utf-8").splitlines()]
    assert {sha256 for sha256, name in sums if key_of(out / name) == sha256} == expected
    rows = {row["sha256"]: row for row in csv_rows(out / "originals.csv")}
    assert {key: row["path"] for key, row in rows.items()} == {k: str(gallery(scene.case)[k].path) for k in expected}
    assert "possible by =Reviewer B; excluded by" in rows[disputed.crop]["verdicts"]
    logged = scene.case.log()[-1].event
    assert (logged.report, logged.originals) == (key_of(out / "originals.csv"), len(expected))
    assert contents(scene.crops) == before and scene.case.verify().ok
    assert copied_hashes(scene.case.export_originals(scene.root / "all").folder) == expected | set(theirs.sighting)


def test_an_altered_or_missing_original_is_named_and_not_copied(faim, scene):
    altered, missing = (result.path for result in scene.unmarked[:2])
    for path in (altered, missing):
        scene.case.mark(path, "unsure", search=1)
    put(altered, altered, b"altered")
    missing.unlink()
    out = scene.root / "served"
    ended = faim.run("export-originals", scene.folder, out)
    assert ended.exit_code == 1 and f"{altered} was not copied: it has been altered" in ended.stdout
    rows = {row["path"]: (row["original"], row["file"]) for row in csv_rows(out / "originals.csv")}
    assert (rows[str(altered)], rows[str(missing)]) == (("altered", ""), ("offline", ""))
    assert "leaving out 2 offline or altered" in faim.run("log", scene.folder).stdout
    assert key_of(altered) not in copied_hashes(out) and scene.marked.crop in copied_hashes(out)


def test_a_copy_that_goes_wrong_leaves_no_export(scene, monkeypatch):
    monkeypatch.setattr(shutil, "copyfile", lambda _, copy: copy.write_bytes(b"cut short"))
    with pytest.raises(FaimError, match="differs"):
        scene.case.export_originals(scene.root / "served")
    assert not (scene.root / "served").exists() and "export" not in actions(scene.case)


def test_an_export_overwrites_nothing_and_stays_out_of_sources_and_the_case(faim, scene):
    mine = put(scene.still, scene.root / "mine" / "originals.csv")
    before = contents(scene.root)
    for taken in (mine, mine.parent):
        assert "already exists" in faim.fails("export-originals", scene.folder, taken)
    for inside in (scene.crops, scene.crops / "cam1" / "served", scene.folder / "served"):
        assert "inside the case or one of its sources" in faim.fails("export-originals", scene.folder, inside)
    assert "Nothing is marked" in faim.fails(
        "export-originals", scene.folder, scene.root / "x", "--subject", "Subject 2"
    )
    shutil.move(scene.crops, scene.root / "unplugged")
    assert "No original could be copied" in faim.fails("export-originals", scene.folder, scene.root / "x")
    shutil.move(scene.root / "unplugged", scene.crops)
    assert contents(scene.root) == before and not (scene.root / "x").exists()


def test_a_cancelled_export_leaves_its_folder_empty(scene):
    out = scene.root / "served"
    out.mkdir()
    with pytest.raises(Cancelled):
        scene.case.export_originals(out, job=job_that(lambda job: job.cancel(), "Copying originals", 2))
    assert list(out.iterdir()) == [] and "export" not in actions(scene.case)
    assert scene.case.export_originals(out).files == len(scene.marked.sighting)


def test_what_was_erased_meanwhile_is_not_exported(scene):
    job = job_that(lambda _: Case.open(scene.folder).erase(scene.marked, "A bystander"), "Finishing the export")
    out = scene.case.export_originals(scene.root / "served", job=job).folder
    assert copied_hashes(out) == set(scene.marked.others)
    assert scene.marked.crop not in (out / "originals.csv").read_text("utf-8")


def test_a_read_only_case_says_that_its_export_is_not_logged(scene):
    with read_only(scene.folder) as reader:
        exported = reader("export-originals", scene.folder, scene.root / "served")
    assert not exported["logged"] and "not logged" in exported["warnings"][-1]
    assert copied_hashes(scene.root / "served") == set(scene.marked.sighting)
