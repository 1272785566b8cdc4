"""Making a new case."""

from __future__ import annotations

from pathlib import Path

from faim_core.case.folder import DATABASE, keep_model
from faim_core.case.ingest.models import try_model
from faim_core.case.records import events, log
from faim_core.case.store import connections, state
from faim_core.errors import FaimError
from faim_core.text import storable


def create(folder: Path, purpose: str, model_file: Path, reference: str, name: str = "") -> None:
    """The case keeps its own copy of the model, so that its features can always be made again."""
    if not purpose.strip():
        raise FaimError("The purpose is empty. Say why this case exists.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FaimError(f"{folder} already exists and is not an empty folder. Choose a new name for the case.")
    model = try_model(model_file)
    partial = folder / "partial.db"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        kept = keep_model(model.path, folder)
        creation = events.Creation(storable(purpose), storable(reference), kept, storable(name))
        with connections.creating(partial) as db:
            about = {"purpose": creation.purpose, "reference": creation.reference, "model": creation.model}
            state.start(db, about | {"name": creation.name})
            state.add_model(db, creation.model, model.card)
            log.append(db, creation)
        partial.rename(folder / DATABASE)
    except (OSError, FaimError) as error:
        for path in [*folder.glob("model-*"), *folder.glob("partial.db*")]:
            path.unlink()
        cause = getattr(error, "strerror", error)
        raise FaimError(f"Cannot create {folder}: {cause}. Choose another place.") from error
