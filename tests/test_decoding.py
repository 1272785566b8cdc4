"""A picture gives the same pixels however it was saved, and a broken one gives a reason."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from faim_core.intake.decode import UnreadableImageError, decode
from resources import SAMPLE_GALLERY

JPEG = min(SAMPLE_GALLERY.rglob("*.jpg")).read_bytes()
HEIC = (Path(__file__).parent / "data" / "first-sample.heic").read_bytes()
CLEAN = Image.open(io.BytesIO(JPEG)).convert("RGB")
GREY = CLEAN.convert("L")
T = Image.Transpose
STORED_AS = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE, 6: T.ROTATE_90}
STORED_AS |= {7: T.TRANSVERSE, 8: T.ROTATE_270}


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def difference(data, expected=CLEAN):
    return np.abs(decode(data) - np.asarray(expected.convert("RGB"), float)).mean()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_undone(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = CLEAN.transpose(STORED_AS[orientation]) if orientation > 1 else CLEAN
    options = {} if kind == "TIFF" else {"quality": 98}
    assert difference(saved(stored, kind, exif=exif, **options)) < 3


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (saved(CLEAN.convert("CMYK"), "JPEG", quality=98), CLEAN),
        (saved(CLEAN, "JPEG", quality=98, exif=b"Exif\0\0MM\0*\xff\xff\xff\xff"), CLEAN),
        (saved(CLEAN.convert("RGBA"), "PNG"), CLEAN),
        (saved(CLEAN.quantize(), "PNG"), CLEAN),
        (saved(CLEAN, "BMP"), CLEAN),
        (HEIC, CLEAN),
        (saved(GREY, "JPEG", quality=98), GREY),
        (saved(Image.fromarray(np.asarray(GREY, np.uint16) * 257), "PNG"), GREY),
        (saved(Image.fromarray(np.asarray(GREY, np.uint16) * 257), "TIFF"), GREY),
    ],
    ids=["cmyk", "damaged-exif", "alpha", "palette", "bmp", "heic", "grey", "16-bit-png", "16-bit-tiff"],
)
def test_other_forms_give_the_same_pixels(data, expected):
    assert difference(data, expected) < 3.5


@pytest.mark.parametrize("side", [8000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    png = bytearray(saved(CLEAN, "PNG"))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(UnreadableImageError, match="50 million pixels"):
        decode(bytes(png))


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIC"]), st.floats(0, 0.95))
def test_a_file_cut_short_is_refused(kind, share):
    data = HEIC if kind == "HEIC" else saved(CLEAN, kind)
    with pytest.raises(UnreadableImageError):
        decode(data[: int(share * len(data))])
