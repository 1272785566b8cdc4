"""Training the person detector on rendered scenes."""
