"""The case's model: reading its card, and changing it for another."""

from __future__ import annotations

from pathlib import Path

from app.indexing_process import ChangeModel
from app.window import dialogs
from app.window.actions.running import Actions
from app.window.dialogs import Form
from faim_core.model.card import BETTER_MODEL, card_lines

CHANGE = "Every crop is read again. The case keeps its model until that is done. Searches and verdicts stay."
FOR_THE_LAB = "For whoever installs FAIM for you:"


def with_advice(card: list[str]) -> list[str]:
    """A card as both dialogs show it."""
    return [*card, "", FOR_THE_LAB, *BETTER_MODEL.splitlines()]


def read_card(path: Path) -> list[str]:
    from faim_core.model.file import ModelFile

    return card_lines(ModelFile.open(path).card)


class ModelActions(Actions):
    def show_card(self) -> None:
        """The model card dialog. The card is the case's own record, so it shows even if the model's file is damaged."""
        self.run(
            "Reading the model card",
            lambda _: (self.state.status or self.case.status()).model.card_lines(),
            lambda lines: dialogs.show_text(self.page, "Model card", with_advice(lines)),
            writes=False,
        )

    def change(self) -> None:
        def read(path: Path) -> None:
            self.run("Reading the model", lambda _: read_card(path), lambda card: confirm(path, card), writes=False)

        def confirm(path: Path, card: list[str]) -> None:
            def start() -> None:
                self.state.start_indexing(ChangeModel(path))

            fields = {"&Card": dialogs.text_box("Model card", with_advice(card))}
            dialogs.present(Form(self.page, "Change the model", CHANGE, fields, "Change", start, "swap-horizontal"))

        dialogs.choose_file(self.page, "Choose a model", dialogs.MODELS, read)
