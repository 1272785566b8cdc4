"""Rendered, fully clothed adults who change clothes, built on CC0 assets."""
