"""Searching a case, and running a search again."""
