"""Reading the searches and verdicts that formats 1 and 2 logged. Their bytes stay, so that their hashes still hold."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from faim_core.case.records import log
from faim_core.case.records.events import ClockSet
from faim_core.case.store import cameras
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

Json = dict[str, Any]

# The limits above or below which those releases warned.
STRANGER_DISTANCE = {"kr": 0.55, "gnn": 0.55, "direct": 0.19}
POOR_RELIABILITY = 0.25
TINY_HEIGHT = 64


def upgraded_image(image: Json) -> Json | None:
    if image.get("erased"):
        return None
    warnings = []
    if image["box"] and image["box"][3] < TINY_HEIGHT:
        warnings.append(f"Tiny: only {image['box'][3]} pixels tall.")
    if image["reliability"] < POOR_RELIABILITY:
        warnings.append("Poor: it shows little of the person but clothes.")
    return image | {"warnings": warnings}


def upgraded_result(result: Json, hashes: dict[str, str], query: int | None) -> Json:
    def upgraded_chain(chain: Json) -> Json:
        return chain | {"crops": [hashes[path] for path in chain["intermediaries"]], "query": query}

    routes = {
        name: route | {"chains": list(map(upgraded_chain, route["chains"]))} for name, route in result["routes"].items()
    }
    return result | {"crop": hashes[result["path"]], "routes": routes}


def upgraded_search(details: Json) -> Json:
    """Which of several pictures made a hop was not recorded, so no chain names one."""
    query = 0 if len(details["images"]) == 1 else None
    hashes = details["hashes"]
    images = list(map(upgraded_image, details["images"]))
    kept = [result for result in details["results"] if "path" in result and all(images)]
    results = [upgraded_result(result, hashes, query) for result in kept]
    chains = [chain for result in results for route in result["routes"].values() for chain in route["chains"]]
    named = {result["path"] for result in results} | {path for chain in chains for path in chain["intermediaries"]}
    return details | {
        "subject": details["enquiry"],
        "images": images,
        "weak": bool(results) and results[0]["distance"] > STRANGER_DISTANCE[details["settings"]["method"]],
        "listed": len(details["results"]),
        "results": results,
        "by_sighting": False,
        "leftovers": [(sha256, path) for path, sha256 in hashes.items() if path not in named],
    }


def upgraded_verdict(details: Json) -> Json:
    """It covers its one crop."""
    if details.get("erased"):
        return details | {"subject": None, "crops": [], "path": None, "verdict": None, "note": "", "reviewer": None}
    return details | {"subject": details["enquiry"], "crops": [details["sha256"]], "reviewer": None}


UPGRADES = {"search": upgraded_search, "verdict": upgraded_verdict}


def clocks_in_log(db: Connection) -> tuple[ClockSet, ...]:
    """The last setting of each clock in a log that knows cameras by name, as of the cameras that have those names."""
    ids = {camera.name: id for id, camera in cameras.read_all(db).items()}
    latest = {}
    for entry in log.entries(db, ClockSet):
        with suppress(FaimError):  # `verify` reports a damaged entry
            latest[entry.event.camera] = entry.event
    return tuple(replace(clock, camera_id=ids.get(name, 0)) for name, clock in latest.items())
