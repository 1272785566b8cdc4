"""Bringing files into a case, and keeping it in step with them."""
