"""The core words its remedies for the command. The window names its own controls instead."""

from __future__ import annotations

IN_THE_WINDOW = {
    "Run `faim repair`": "Choose Repair in the Gallery menu",
    "`faim repair` mends": "Repair, in the Gallery menu, mends",
    "Run `faim model` to": "Choose “Change the model” in the Case menu to",
    "a file that `faim train` or `faim import-model` wrote": "a model file that was made for FAIM",
    "Run `faim compile`, or use torch": "Ask whoever made it for a compiled copy",
    ", or use --runtime onnx": ", and try again",
    "another --out": "another place",
}


def for_window(message: str) -> str:
    for command, control in IN_THE_WINDOW.items():
        message = message.replace(command, control)
    return message
