"""Reading data sets, and scoring them."""

import gzip

import numpy as np
import pytest

from faim_core import FaimError
from trainer.datasets import Crop, Labels, open_dataset
from trainer.metrics import score

MANIFEST = "path,person,camera,split,outfit\nday 1/a.jpg,7,2,query,1\nb.jpg,7,3,gallery,\n"


def read(tmp_path, text):
    (tmp_path / "manifest.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return open_dataset(tmp_path).splits


@pytest.mark.parametrize(
    "text",
    [
        MANIFEST,
        "\ufeff" + MANIFEST.replace("\n", "\r\n"),
        "sep=;\n" + MANIFEST.replace(",", ";"),
        MANIFEST.replace(",", "\t").replace("path", "Path ").replace("query", "Query"),
        "Crops of March,,\n\n" + MANIFEST.replace(",", ", ") + ",,,,\n",
        MANIFEST.replace("path,person,camera", "File Name,pid,cam_id").replace("gallery,", "gallery,#N/A"),
        MANIFEST.replace("7,2", '"007",2.0').replace("/", "\\").replace("gallery,", "gallery"),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, text):
    expected = {"train": [], "query": [Crop("day 1/a.jpg", "7", "2", "1")], "gallery": [Crop("b.jpg", "7", "3", "")]}
    assert read(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MANIFEST.replace("person", "who"), "no header"),
        (MANIFEST.replace("gallery", "test"), "line 3: the split is test"),
        (MANIFEST.replace("7,3", ",3"), "line 3: the person is missing"),
        (MANIFEST.replace("7,3", "#N/A,3"), "line 3: the person is missing"),
        (MANIFEST.replace("day 1", '"day 1'), "line 2: a quote"),
        (MANIFEST.replace("day 1", "day, 1"), "line 2: there are more cells"),
        (MANIFEST.replace("outfit", "camera"), "two columns named camera"),
        (MANIFEST.encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_a_bad_manifest_is_explained(tmp_path, text, cause):
    with pytest.raises(FaimError, match=cause):
        read(tmp_path, text)


def test_a_manifest_from_another_machine_finds_its_files_and_names_unread_columns(tmp_path, caplog):
    (tmp_path / "day 1").mkdir()
    (tmp_path / "day 1" / "a.jpg").touch()
    splits = read(tmp_path, MANIFEST.replace("day 1/", "D:\\crops\\day 1\\").replace("outfit", "shirt"))
    assert splits["query"][0].path == "day 1/a.jpg" and "shirt" in caplog.text


def test_a_folder_that_is_no_data_set_is_named(faim, crops):
    assert "no known layout" in faim.fails("eval", crops)
    assert "no folder at" in faim.fails("eval", crops / "missing")


def test_each_protocol_drops_its_own_crops():
    # In rank order: the query's own camera, a stranger, the same outfit, a stranger, another outfit.
    gallery = Labels(np.array([0, 1, 0, 2, 0]), np.array([0, 0, 1, 1, 1]), np.array([0, 5, 0, 6, 1]))
    queries = Labels(np.array([0, 9]), np.array([0, 0]), np.array([0, 9]))
    scores = score([np.arange(5)] * 2, queries, gallery)
    assert {name: (found["mAP"], found["queries"]) for name, found in scores.items()} == {
        "general": (50, 1),
        "cc": (33.333, 1),
        "sc": (50, 1),
    }


def test_scores_equal_the_reference_evaluators_on_mevid(shared):
    with np.load(shared / "data" / "mevid-distances.npz") as data:
        queries, gallery = (
            Labels(*(data[f"{side}_{name}"] for name in Labels._fields)) for side in ("query", "gallery")
        )
        scores = score(data["distances"], queries, gallery)
    found = [
        scores[protocol][name] for protocol in ("general", "cc", "sc") for name in ("top1", "top5", "top10", "mAP")
    ]
    expected = [37.342, 56.329, 63.924, 14.280, 1.761, 8.099, 14.085, 2.956, 39.583, 58.333, 65.972, 18.342]
    assert found == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("listing", "layout", "train", "query", "gallery"),
    [
        ("ltcc", "ltcc", (9576, 77, 256), 493, 7050),
        ("prcc", "prcc", (17896, 150, 300), 3873 + 3543, 3384),
        ("vcclothes", "vc-clothes", (9449, 256), 1020, 8591),
        ("market1501", "market-1501", (12936, 751, 0), 3368, 15913),
    ],
)
def test_real_file_names_give_the_published_counts(faim, shared, tmp_path, listing, layout, train, query, gallery):
    for name in gzip.decompress((shared / "data" / "file-lists" / f"{listing}.txt.gz").read_bytes()).decode().split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = faim("dataset", tmp_path)
    splits = found["splits"]
    assert (found["layout"], splits["query"]["images"], splits["gallery"]["images"]) == (layout, query, gallery)
    assert tuple(splits["train"].values())[: len(train)] == train
    assert layout != "prcc" or splits["query"]["cameras"] == {"B": 3873, "C": 3543}
    assert bool(open_dataset(tmp_path).protocol_cameras()) == (layout == "vc-clothes")


def test_deepchange_is_scored_by_tracklet(tmp_path):
    lines = ["p0003_c01_20201015_172644_000744_bbox.jpg,5,x", "p0003_c01_20201016_090000_000001_bbox.jpg,6,x"]
    for name in ("train-set", "test-set-query", "test-set-gallery"):
        (tmp_path / f"{name}-bbox.txt").write_text("\n".join(lines))
    dataset = open_dataset(tmp_path)
    assert dataset.splits["train"][0] == Crop(f"train-set/{lines[0][:-4]}", "0003", "01", "01", "5")
    assert dataset.layout == "deepchange" and Labels.of(dataset.splits["gallery"]).camera.tolist() == [0, 1]
