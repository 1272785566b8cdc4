"""The network, its file, and running it. Only `network` and `torch_embedder` load torch."""

import os

# ONNX Runtime's official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
