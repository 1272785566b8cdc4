"""Commands that make a case, fill its gallery and keep it in step with the files."""

from __future__ import annotations

from pathlib import Path

import click

from app.commands.gallery_lines import preview_lines, status_lines, table_lines
from app.commands.shared import PATH, case_argument, json_option, open_case, progress_bar, report, runtime_option
from faim_core.text import counted

folders_argument = click.argument("sources", metavar="FOLDER...", nargs=-1, required=True, type=PATH)


@click.command()
@case_argument
@click.option("--purpose", required=True, help="Why this case exists.")
@click.option("--reference", default="", help="Your own number or name for it.")
@click.option("--model", type=PATH, help="A model file. [default: your default model, or the starter]")
@json_option
def new(folder: Path, purpose: str, reference: str, model: Path | None, as_json: bool) -> None:
    """Create a case folder."""
    from faim_core.case.case import Case

    case = Case.create(folder, purpose, model, reference)
    report({"case": case.folder}, [f"Created {case.folder}. Add crops with `faim index`."], as_json)


@click.command()
@case_argument
@folders_argument
@click.option("--metadata", type=PATH, help="A CSV file with the columns path and any of camera, time and track.")
@click.option("--pattern", help='How files are named, such as "{camera}/{time:%Y%m%d_%H%M%S}_{track}.jpg".')
@click.option("--camera", metavar="NAME", help="The camera of every file in these folders.")
@click.option("--exclude", metavar="NAME", multiple=True, help='A folder or file to leave out, such as "*_thumb.jpg".')
@click.option("--preview", is_flag=True, help="Show the cameras, times and tracks that would be read, and stop.")
@runtime_option
@json_option
def index(
    folder: Path,
    sources: tuple[Path, ...],
    metadata: Path | None,
    pattern: str | None,
    camera: str | None,
    exclude: tuple[str, ...],
    preview: bool,
    runtime: str,
    as_json: bool,
) -> None:
    """Add or refresh folders of crops. Run again, it does only what is left."""
    case = open_case(folder)
    if preview:
        seen = case.preview(sources, pattern, metadata, camera=camera, exclude=exclude or None)
        report(seen, preview_lines(seen), as_json)
        return
    with progress_bar() as job:
        indexed = case.index(sources, pattern, metadata, runtime, job, camera=camera, exclude=exclude or None)
    report(indexed, [*status_lines(indexed), *table_lines(indexed)], as_json)


@click.command()
@case_argument
@json_option
def status(folder: Path, as_json: bool) -> None:
    """Show counts, sources, the model, and every file that was not indexed."""
    found = open_case(folder).status()
    report(found, status_lines(found), as_json)


@click.command("box")
@case_argument
@click.argument("path", type=PATH)
@click.argument("box", metavar="LEFT TOP WIDTH HEIGHT", type=int, nargs=4)
@json_option
def add_box(folder: Path, path: Path, box: tuple[int, ...], as_json: bool) -> None:
    """Add one person in an indexed picture to the gallery."""
    crop = open_case(folder).add_box(path, box)
    report({"crop": crop.key}, [f"Added the crop {crop.key}."], as_json)


@click.command()
@case_argument
@folders_argument
@click.option("--yes", is_flag=True, help="Confirm. What a CSV file said of those files is forgotten.")
@json_option
def drop(folder: Path, sources: tuple[Path, ...], yes: bool, as_json: bool) -> None:
    """Take the offline files under those folders out of the gallery."""
    if not yes:
        raise click.UsageError("Dropped files are no longer searched. Add --yes to confirm it.")
    with progress_bar() as job:
        dropped = open_case(folder).drop_offline(sources, job)
    report({"dropped": dropped}, [f"Dropped {counted(dropped, 'file')}."], as_json)


@click.command()
@case_argument
@click.argument("name")
@click.option("--zone", help="The time zone that its clock keeps, such as Europe/London.")
@click.option("--offset", type=int, help="Seconds to add to what its clock shows.")
@json_option
def camera(folder: Path, name: str, zone: str | None, offset: int | None, as_json: bool) -> None:
    """Set a camera's time zone and clock offset."""
    clock = open_case(folder).set_clock(name, zone, offset)
    report(clock, [f"{name}: zone {clock.zone or 'unknown'}, offset {clock.offset:+} s"], as_json)


@click.command("rename-camera")
@case_argument
@click.argument("camera")
@click.argument("name")
@json_option
def rename_camera(folder: Path, camera: str, name: str, as_json: bool) -> None:
    """Give a camera another name. Its crops and its clock stay."""
    name = open_case(folder).rename_camera(camera, name)
    report({"camera": camera, "name": name}, [f"Renamed {camera} to {name}."], as_json)


@click.command("merge-cameras")
@case_argument
@click.argument("name")
@click.argument("into")
@json_option
def merge_cameras(folder: Path, name: str, into: str, as_json: bool) -> None:
    """Say that two cameras are one. The first one's crops take the second's name and clock."""
    with progress_bar() as job:
        open_case(folder).merge_cameras(name, into, job)
    report({"camera": name, "into": into}, [f"Merged {name} into {into}."], as_json)


@click.command()
@case_argument
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option("--allow-missing", is_flag=True, help="Go on although some files are missing or altered.")
@json_option
def relink(folder: Path, old: Path, new: Path, allow_missing: bool, as_json: bool) -> None:
    """Point a source at its new place, checking hashes."""
    with progress_bar() as job:
        found = open_case(folder).relink(old, new, allow_missing, job)
    lines = [f"Relinked {counted(found.matched, 'file')}.", *(f"Not found: {path}" for path in found.missing)]
    report(found, lines, as_json)


@click.command("model")
@case_argument
@click.argument("model", type=PATH)
@runtime_option
@json_option
def change_model(folder: Path, model: Path, runtime: str, as_json: bool) -> None:
    """Give the case another model. It keeps the old one until every crop has the new one's features."""
    case = open_case(folder)
    with progress_bar() as job:
        case.change_model(model, runtime, job)
    found = case.status()
    report(found, [f"The case uses {found.model.name} (SHA-256 {found.model.sha256[:12]})."], as_json)


@click.command()
@case_argument
@json_option
def repair(folder: Path, as_json: bool) -> None:
    """Make damaged records of crops again from their files, and finish an unfinished erasure."""
    case = open_case(folder)
    with progress_bar() as job:
        crops = case.repair(job)
    warnings = case.status().warnings
    report({"crops": crops, "warnings": warnings}, [f"Found damage in {counted(crops, 'crop')}.", *warnings], as_json)
