"""Finding files, decoding them, and reading camera, time and track."""
