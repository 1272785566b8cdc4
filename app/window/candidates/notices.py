"""What must be said above a search's candidates."""

from __future__ import annotations

from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.window.subjects.state import SubjectState
from app.window.widgets import Notice, button, fill
from faim_core.text import counted

OTHER_CLOTHES = (
    "Other clothes are hard. In a test on 22 real people, the built-in model put the right person first only 3 times "
    "in 10. Check each link by eye."
)


class SearchNotices(QWidget):
    def __init__(self, subject: SubjectState) -> None:
        super().__init__()
        self.subject = subject
        self.clothes = Notice(role="info")
        self.warnings = Notice()
        self.guided = Notice(button("Ignore verdicts", lambda: subject.refine(use_verdicts=False), "small"), "info")
        self.unguided = Notice(button("Use verdicts", lambda: subject.refine(use_verdicts=True), "small"), "info")
        self.rejected = Notice(button("Restore", lambda: subject.refine(restore_links=True), "small"), "info")
        self.stale = Notice(button("Search again", subject.refine, "small"))
        notices = (self.clothes, self.warnings, self.guided, self.unguided, self.rejected, self.stale)
        for notice in notices:
            if notice.action:
                notice.action.setDisabled(subject.state.read_only)
        fill(QVBoxLayout(self), *notices, margin=0, spacing=1)
        for signal in (subject.started, subject.ended, subject.updated, subject.state.contents_changed):
            signal.connect(self.present)

    def present(self) -> None:
        search = self.subject.search
        settings = self.subject.settings
        status = self.subject.state.status
        rejected = len(settings.rejected)
        self.clothes.say(OTHER_CLOTHES if settings.clothes == "changed" else "")
        self.warnings.say(*(search.warnings if search else ()))
        self.guided.say(search.guidance.summary() if search else "")
        self.unguided.say("" if settings.use_verdicts else "This search ignores the verdicts.")
        self.rejected.say(f"Left out of this list, as rejected links: {counted(rejected, 'crop')}." if rejected else "")
        if search and status and search.gallery.crops != status.crops:
            self.stale.say(f"This search saw {search.gallery.crops:,} crops. The gallery now has {status.crops:,}.")
        else:
            self.stale.say()
