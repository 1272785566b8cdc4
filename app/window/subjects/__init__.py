"""Subjects: the list of them, and the searches, candidates and verdicts of the one that is open."""
