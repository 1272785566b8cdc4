"""Running a logged search again, and saying what differs and why."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from faim_core.case import log
from faim_core.case.case import Case
from faim_core.case.query import Settings, open_record
from faim_core.case.searching import Searcher
from faim_core.errors import FaimError

TOLERANCE = 1e-4  # of a distance


def reasons(then: log.Details, now: dict[str, Any], since: list[str]) -> Iterator[str]:
    if "model change" in since:
        yield "The case has been given another model since."
    elif then["gallery"]["contents"] != now["contents"]:
        yield f"The gallery has changed: it held {then['gallery']['crops']:,} crops and now holds {now['crops']:,}."
        if "indexing ended" in since:
            yield "Folders have been indexed since, which can add or drop crops and change their cameras and tracks."
        if "erasure" in since:
            yield "Crops have been erased since."
    elif then["gallery"]["graphs"] != now["graphs"]:
        yield "The crops are the same, but the neighbour graphs have been built again."
    else:
        yield "Nothing logged explains it. The machine or FAIM's version differs, or the features were altered."


def replay(case: Case, number: int) -> dict[str, Any]:
    with case.connect() as db:
        entry = log.logged_search(db, number)
        then, opened = entry.details, [open_record(db, record) for record in entry.details["images"]]
        since = [action for (action,) in db.execute("SELECT DISTINCT action FROM log WHERE id > ?", [entry.id])]
    if len(images := [image for image in opened if image]) < len(opened):
        raise FaimError(f"The query of search {number} has been erased, so it cannot be run again.")
    now, differences = Searcher(case).rank(images, Settings.of(then["settings"])), []
    for rank, pair in enumerate(zip_longest(then["results"], now["results"], fillvalue=dict[str, Any]()), 1):
        old, new = ({name: result[name] for name in ("path", "distance") if name in result} for result in pair)
        same_crop = old and new and then["hashes"][old["path"]] == now["hashes"][new["path"]]
        if not same_crop or abs(old["distance"] - new["distance"]) > TOLERANCE:
            differences.append({"rank": rank, "then": old or None, "now": new or None})
    why = list(reasons(then, now["gallery"], since)) if differences else []
    with case.connect() as db:
        log.append(db, "replay", {"search": number, "differences": len(differences), "gallery": now["gallery"]})
    return {"id": number, "same": not differences, "differences": differences, "reasons": why}
