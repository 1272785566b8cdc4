"""Litter and what the user excludes stay out of the gallery, and are counted."""

import pytest

from tests.case.helpers import gallery, key_of, left_in, origins, problems, put, samples_of

LITTER = ["@eaDir/a.jpg", "#recycle", "$Recycle.Bin/S-1-5", ".Trash-1000/files", "b/.thumbnails", "__MACOSX"]


def test_litter_is_left_out_and_counted_without_its_names(faim, empty, tmp_path):
    source = tmp_path / "source"
    put(samples_of(1)[0], source / "kept.jpg")
    for folder, sample in zip(LITTER, samples_of(2)):
        put(sample, source / folder / "Hillside.jpg")
        put(sample, source / folder / "2.jpg", b"another")
    assert empty.preview(source).left_out == 12
    status = empty.index(source)
    assert (status.crops, status.left_out, len(status.skipped)) == (1, 12, 6)
    assert "Left out: 12 files" in faim.run("index", empty.folder, source).stdout
    assert empty.log()[-1].event.read == 0 and left_in(empty.folder, [b"Hillside"]) == []


def test_a_recycle_bin_that_is_added_on_purpose_stays(empty, tmp_path):
    source = tmp_path / "source"
    put(samples_of(1)[0], source / "kept.jpg")
    deleted = put(samples_of(2)[0], source / "#recycle" / "gate" / "deleted.jpg")
    empty.index(deleted.parent)
    status = empty.index(source)
    assert (status.crops, status.offline) == (2, 0)


@pytest.mark.parametrize("exclude", ["small", "SM*", "gate/small/", "./**/small/**", "*[t].jpg", "{source}/gate/small"])
def test_an_exclusion_is_kept_and_loses_nothing(faim, empty, tmp_path, exclude):
    source = tmp_path / "source"
    kept = put(samples_of(1)[0], source / "gate" / "t.jpg")
    small = put(samples_of(2)[0], source / "gate" / "small" / "a[t].jpg")
    (tmp_path / "values.csv").write_text("path,camera,time\na[t].jpg,Gate,2026-03-02 14:05\n")
    empty.index(source, metadata=tmp_path / "values.csv")
    before = origins(empty)
    empty.search(kept)
    empty.mark(small, "possible")
    faim("index", empty.folder, source, "--exclude", exclude.format(source=source))
    assert empty.log()[-1].event.left_out == 1
    status = empty.index(source)
    assert (list(gallery(empty)), status.left_out, status.offline) == ([key_of(kept)], 1, 0)
    assert empty.verdicts()[0].crop.path == small and problems(empty) == ""
    assert empty.index(source, exclude=[]).skipped == ()
    assert origins(empty) == before


def test_an_exclusion_outside_the_folder_is_refused_and_an_idle_one_named(faim, scene):
    assert (
        scene.case.index(scene.crops, exclude=["cam1", "stafff"])
        .warnings[0]
        .startswith("Nothing is excluded by stafff")
    )
    assert "not inside" in faim.fails("index", scene.folder, scene.crops, "--exclude", scene.still)
