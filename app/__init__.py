"""The window and the `faim` command. They present; the core decides."""
