"""Data sets, training and scoring. Needs neither Qt nor a case."""
