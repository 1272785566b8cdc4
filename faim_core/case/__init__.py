"""A case: one folder that holds a model, what was indexed with it, and the searches made."""
