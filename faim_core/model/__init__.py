"""The network, its file, and running it. Only `network` and `embedder` load torch."""
