"""What the log can record. Each kind of event says which crops it mentions, and what it is without erased ones."""

from faim_core.case.records.events import review
from faim_core.case.records.events.base import Event, Mention
from faim_core.case.records.events.custody import Erasure, Export
from faim_core.case.records.events.gallery import (
    BoxAdded,
    CameraMerge,
    CameraRenamed,
    ClockSet,
    CorrectedTime,
    Creation,
    Drop,
    IndexingBegun,
    IndexingEnded,
    Migration,
    ModelChange,
    Relink,
    Repair,
    Rereading,
)
from faim_core.case.records.events.review import (
    FramesSplit,
    Naming,
    PageKept,
    Redo,
    Replay,
    SearchMade,
    SubjectRemoved,
    Undo,
    VerdictGiven,
)

__all__ = [
    "BoxAdded",
    "CameraMerge",
    "CameraRenamed",
    "ClockSet",
    "CorrectedTime",
    "Creation",
    "Drop",
    "Erasure",
    "Event",
    "Export",
    "FramesSplit",
    "IndexingBegun",
    "IndexingEnded",
    "KINDS",
    "Mention",
    "Migration",
    "ModelChange",
    "Naming",
    "PageKept",
    "REVIEWING",
    "Redo",
    "Relink",
    "Repair",
    "Replay",
    "Rereading",
    "SearchMade",
    "SubjectRemoved",
    "Undo",
    "VerdictGiven",
]

KINDS: dict[str, type[Event]] = {kind.action: kind for kind in Event.__subclasses__()}
# These leave the gallery as it is.
REVIEWING = [kind for kind in KINDS.values() if kind.__module__ == review.__name__ or kind is Export]
