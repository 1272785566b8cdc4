"""What ships with FAIM, so that the first run needs no download and no training."""

from pathlib import Path

STARTER_MODEL = Path(__file__).with_name("starter.safetensors")
DETECTOR = Path(__file__).with_name("detector.onnx")
SAMPLE_GALLERY = Path(__file__).with_name("sample")
