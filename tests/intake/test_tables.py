"""CSV files as spreadsheets, databases and trackers write them."""

import re

import pytest

from faim_core import FaimError
from faim_core.intake.metadata import Metadata

TIME = "2026-03-02T14:05:00"


def table(tmp_path, text):
    (tmp_path / "m.csv").write_text(text, "utf-8")
    return Metadata(tmp_path / "m.csv")


def times_of(tmp_path, *cells):
    text = "path,time\n" + "".join(f'{n}.jpg,"{cell}"\n' for n, cell in enumerate(cells))
    return [origin.time for *_, origin in table(tmp_path, text).rows]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2026-03-02 14:05"], TIME),
        (["2026/3/2 14:05:09.25"], "2026-03-02T14:05:09"),
        (["2026-03-02T14:05:00Z"], f"{TIME}+00:00"),
        (["2026-03-02 14:05 UTC+1"], f"{TIME}+01:00"),
        (["2026-03-02 14:05 GMT +01:00"], f"{TIME}+01:00"),
        (["2026-03-02 14:05 CET+1"], f"{TIME}+01:00"),
        (["2026-03-02 14:05-05:00"], f"{TIME}-05:00"),
        (["2026-03-02 14:05:00.123-05"], f"{TIME}-05:00"),
        (["2026-03-02 14:05:00 +0100 CET"], f"{TIME}+01:00"),
        (["Mon Mar 02 2026 14:05:00 GMT-0600 (Central Standard Time)"], f"{TIME}-06:00"),
        (["Mon Mar  2 14:05:00 UTC 2026"], f"{TIME}+00:00"),
        (["2 Mar 2026 2:05 PM"], TIME),
        (["02/03/2026 14:05", "25/03/2026 09:00"], TIME),
        (["3/2/2026 2:05 PM", "3/25/2026 9:00 AM"], TIME),
        (["03.03.2026 14:05", "N/A"], "2026-03-03T14:05:00"),
        *[([count], f"{TIME}+00:00") for count in ("1772460300", "1772460300,27", "1772460300272", "1772460300272411")],
        *[([stamp], TIME) for stamp in ("20260302140500", "2026-03-02_14-05-00", "20260302T140500")],
        *[
            ([nothing], None)
            for nothing in ("0", "#VALUE!", "1899-12-30 14:05", "1970-01-01 00:00:00", "0000-00-00 00:00:00")
        ],
    ],
    ids=str,
)
def test_times_as_spreadsheets_save_them(tmp_path, cells, first):
    assert times_of(tmp_path, *cells)[0] == first


@pytest.mark.parametrize(
    "cells",
    [["02/03/2026 14:05"], ["25/03/26 14:05"], ["25/03/2026 14:05", "03/25/2026 14:05"], ["2026-03-02"], ["14:05"]]
    + [["46083.5868"], ["2026-03-02 14:05 CST"], ["2026-25-03 14:05"], ["Mon 02/03/2026 14:05"], ["1.77246E+12"]]
    + [["2026-03-02 05:00.0"], ["2603021405"], ["25.03.2026 14:05", "3/4/2026 2:05 PM"]]
    + [["14:05 02/03/2026"], ["02 03 2026 14:05"], ["26-Mar-02 14:05"], ["2026030214"], ["2026-03-02 14:05 CET-1"]]
    + [[f"2026-03-02 {span}"] for span in ("14:05-14:10", "08:00-09:00", "08:00:00-09:00:00", "08:00 to 09:00")],
    ids=str,
)
def test_a_time_with_two_readings_or_none_is_refused(tmp_path, cells):
    with pytest.raises(FaimError, match=f"line {len(cells) + 1}: {re.escape(cells[-1])}"):
        times_of(tmp_path, *cells)


@pytest.mark.parametrize(
    ("text", "origin", "ignored"),
    [
        (f"File Name,Camera ID,timestamp,track_id,score\na.jpg,Gate,{TIME},4,1", ("Gate", TIME, "4"), ("score",)),
        ("path,date,time,AM/PM\na.jpg,2026-03-02,2:05:00,PM", (None, TIME, None), ()),
        ('path,date,time\na.jpg,="2026-03-02",1899-12-30 14:05', (None, TIME, None), ()),
        ("image,date,time\na.jpg,2026-03-02,2:05 PM", (None, TIME, None), ()),
        (f"path,Time (UTC)\na.jpg,{TIME}", (None, f"{TIME}+00:00", None), ()),
        (f"path,time,timezone\na.jpg,{TIME},Europe/Paris", (None, f"{TIME}+01:00", None), ()),
        (f"path,timestamp,time\na.jpg,12.5,{TIME}", (None, TIME, None), ("timestamp",)),
        ("path,cam,timestamp,date\na.jpg,2,12.5,2026-03-02", ("2", None, None), ("timestamp", "date")),
        ('path,camera,track,note\na.jpg,#N/A,-1.0,"two\nlines"', (None, None, None), ("note",)),
    ],
)
def test_the_usual_headings_are_read_and_the_others_named(tmp_path, text, origin, ignored):
    read = table(tmp_path, text)
    assert (read.rows[0][2][:3], read.table.ignored) == (origin, ignored)


def test_a_number_names_one_camera_however_it_is_written_and_a_total_is_no_row(tmp_path):
    cells = ["1200", "01200", "1,200", "1.200,00", "1.20E+03", "1", "1,000"]
    read = table(tmp_path, "path;camera;track\n" + "".join(f"a.jpg;{cell};1\n" for cell in cells) + "Total;;7\n")
    assert [origin.camera for *_, origin in read.rows] == [*["1200"] * 5, "1", "1,000"]


@pytest.mark.parametrize("cell", ['"Gate', '"Gate" north'])
def test_a_broken_quote_in_the_last_line_is_refused(tmp_path, cell):
    with pytest.raises(FaimError, match="line 2: a quote is broken"):
        table(tmp_path, f"path,camera\n1.jpg,{cell}")


@pytest.mark.parametrize("column", ["camera", "note"])
@pytest.mark.parametrize("later", ["Gate", '"Gate', 'Gate"'])
def test_a_broken_quote_is_refused_with_its_line(tmp_path, column, later):
    with pytest.raises(FaimError, match="line 3: a quote"):
        table(tmp_path, f'path,track,{column}\n1.jpg,1,Gate\n2.jpg,1,"Gate\n3.jpg,1,Gate\n4.jpg,1,{later}\n')


@pytest.mark.parametrize(
    ("listed", "files", "matched"),
    [
        ([r"D:\export\Gate\1.JPG", "/mnt/x/yard/1.jpg"], ["gate/1.jpg", "yard/1.jpg"], [0, 1]),
        (["file:///C:/my%20crops/gate/a%20b.jpg"], ["gate/a b.jpg"], [0]),
        ([r"D:\yard\1.jpg", r"D:\gate\2.jpg"], ["gate/1.jpg", "gate/2.jpg"], [None, 1]),
        ([r"D:\yard\1.jpg", r"D:\source\1.jpg", r"D:\yard\2.jpg"], ["1.jpg", "2.jpg"], [1, None]),
        ([r"D:\export\1.jpg", r"D:\export\gate\1.jpg"], ["1.jpg", "gate/1.jpg"], [0, 1]),
    ],
)
def test_paths_from_another_machine_match_by_their_ends(tmp_path, listed, files, matched):
    read = table(tmp_path, "path,camera\n" + "".join(f"{path},{row}\n" for row, path in enumerate(listed)))
    paths = [str(tmp_path / "source" / name) for name in files]
    origins, _ = read.match(paths, [str(tmp_path / "source")])
    assert [int(origins[path].camera) if path in origins else None for path in paths] == matched


def test_a_row_for_another_file_of_this_machine_is_not_taken(tmp_path):
    paths = [tmp_path / folder / "1.jpg" for folder in ("source", "elsewhere")]
    for path in paths:
        path.parent.mkdir()
        path.write_text(str(path))
    with pytest.raises(FaimError, match="No path"):
        table(tmp_path, f"path,camera\n{paths[1]},Gate").match([str(paths[0])], [str(paths[0].parent)])
