"""Intermediary matching: arrays in, hits out. docs/method.md gives the equations."""
