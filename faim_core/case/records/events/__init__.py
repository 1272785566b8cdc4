"""What the log can record. Each kind of event says which crops it mentions, and what it is without erased ones."""

from faim_core.case.records.events import custody, review
from faim_core.case.records.events.base import Event as Event
from faim_core.case.records.events.base import Mention as Mention
from faim_core.case.records.events.custody import *  # noqa: F403
from faim_core.case.records.events.gallery import *  # noqa: F403
from faim_core.case.records.events.review import *  # noqa: F403

KINDS: dict[str, type[Event]] = {kind.action: kind for kind in Event.__subclasses__()}
# These leave the gallery as it is.
REVIEWING = [kind for kind in KINDS.values() if kind.__module__ == review.__name__ or kind is custody.Export]
