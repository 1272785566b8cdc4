"""What verifying a case found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QWidget

from app.window.dialogs import TextDialog
from app.window.icons import icon
from app.window.remedies import for_window
from app.window.widgets import Emblem, Notice
from app.wording import verification_lines, verification_verdict

if TYPE_CHECKING:
    from faim_core.case.records.verification import Verification

HEAD = "The head is a fingerprint of the whole log. Each report prints it as it was then."


class VerificationDialog(TextDialog):
    """Green only if everything was checked and nothing is wrong."""

    def __init__(self, parent: QWidget, found: Verification) -> None:
        lines = verification_lines(found) + ([] if found.problems else ["", HEAD])
        super().__init__(parent, "Verification", map(for_window, lines))
        if found.problems:
            role, glyph = "banner", icon("mdi6.alert-octagon", "excluded")
        elif found.warnings or not found.originals:
            role, glyph = "notice", icon("mdi6.alert", "unsure")
        else:
            role, glyph = "success", icon("mdi6.check-decagram", "good")
        self.verdict = Notice(role=role)
        self.verdict.message.setObjectName("heading")
        row = self.verdict.layout()
        assert isinstance(row, QHBoxLayout)
        row.insertWidget(0, Emblem(glyph))
        self.body.insertWidget(0, self.verdict)
        self.verdict.say(verification_verdict(found))
        self.resize(760, 480 if len(lines) > 6 else 260)
