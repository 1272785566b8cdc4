"""A picture gives the same pixels however it was saved, and a broken one gives a reason."""

import io
import struct
import zlib
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from benchmarks.damaged import damaged, outcome
from faim_core.intake.decode import UnreadableImageError, decode, decode_with_exif
from resources import SAMPLE_GALLERY

JPEG = min(SAMPLE_GALLERY.rglob("*.jpg")).read_bytes()
HEIC = (Path(__file__).parents[1] / "data" / "first-sample.heic").read_bytes()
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


LEVELS = np.asarray(GREY).astype(np.int32)
HOT_PIXEL = np.zeros_like(LEVELS)
HOT_PIXEL[0, 0] = 50_000
DEEP_GREY = {
    "10 bits": (LEVELS * 4).astype(np.uint16),
    "12 bits and a hot pixel": (LEVELS * 16 + HOT_PIXEL).astype(np.uint16),
    "14 bits": (LEVELS * 64).astype(np.uint16),
    "thermal": (LEVELS + 29_000).astype(np.uint16),
    "8 bits in 32": LEVELS,
    "signed": LEVELS * 1000 - 500_000,
    "float from 0 to 1": LEVELS.astype(np.float32) / 255,
    "degrees, with gaps": np.where(HOT_PIXEL, np.nan, LEVELS / 50 + 20).astype(np.float32),
}


def shows_the_picture(pixels):
    seen = pixels.mean(axis=2)
    return np.corrcoef(seen.ravel(), LEVELS.ravel())[0, 1] > 0.95 and seen.std() > LEVELS.std() / 2


@pytest.mark.parametrize("depth", DEEP_GREY)
def test_grey_of_any_depth_is_scaled(depth):
    assert shows_the_picture(decode(saved(Image.fromarray(DEEP_GREY[depth]), "TIFF")))


def test_16_bit_colour_from_a_sensor_of_fewer_bits_is_scaled_or_refused():
    def png(factor, black=0):
        return cv2.imencode(".png", np.asarray(CLEAN, np.uint16)[..., ::-1] * factor + black)[1].tobytes()

    assert shows_the_picture(decode(png(16))) and difference(png(257)) < 1
    for unusable in (png(1), png(1, 29_000)):
        with pytest.raises(UnreadableImageError, match="too dark or too flat"):
            decode(unusable)


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_a_picture_is_not_hidden_by_an_empty_fourth_byte(kind, alpha):
    image = CLEAN.copy()
    image.putalpha(alpha)
    image.putpixel((0, 0), (*CLEAN.getpixel((0, 0)), 255))
    assert difference(saved(image, kind)) < 1


@pytest.mark.parametrize("kind", ["JPEG", "AVIF", "HEIF"])
def test_a_half_written_file_is_refused_and_a_padded_one_read(kind):
    data = saved(CLEAN, kind, quality=95)
    assert difference(data + bytes(4096)) < 3.5
    with pytest.raises(UnreadableImageError, match="truncated"):
        decode(data[: len(data) // 2].ljust(len(data), b"\0"))


@pytest.mark.parametrize("kind", ["WEBP", "BMP", "TIFF"])
def test_a_half_written_file_that_could_be_whole_is_pointed_out(kind):
    data = saved(CLEAN, kind)
    assert decode_with_exif(data).remark is None
    assert "cut short" in decode_with_exif(data[: len(data) // 2].ljust(len(data), b"\0")).remark


@pytest.mark.parametrize("level", [0, 128])
@pytest.mark.parametrize(
    ("kind", "options"),
    [("WEBP", {"lossless": True, "method": 0, "quality": 0}), ("WEBP", {"method": 0}), ("JPEG", {"optimize": True})]
    + [("AVIF", {}), ("HEIF", {}), ("PNG", {"compress_level": 0})],
)
def test_a_whole_picture_with_a_large_flat_bottom_is_read(kind, options, level):
    padded = ImageOps.expand(CLEAN, (0, 0, 0, 2 * CLEAN.height), (level,) * 3)
    assert difference(saved(padded, kind, **options), padded) < 3.5


def test_a_jpeg_that_ends_early_is_refused_or_pointed_out_and_one_with_grey_bars_is_not():
    with pytest.raises(UnreadableImageError, match="lower part"):
        decode(JPEG[: JPEG.index(b"\xff\xda") + 40] + b"\xff\xd9")
    assert "cut short" in decode_with_exif(JPEG[: len(JPEG) // 2] + b"\xff\xd9").remark
    assert decode_with_exif(saved(ImageOps.expand(CLEAN, (0, 256), (128, 128, 128)), "JPEG")).remark is None


def test_a_valid_tiff_of_a_rare_kind_is_called_a_tiff():
    with pytest.raises(UnreadableImageError, match="a kind of TIFF"):
        decode(cv2.imencode(".tif", np.asarray(CLEAN, np.float64))[1].tobytes())


@pytest.mark.parametrize(
    ("offset", "zone"), [("-5:00", "-05:00"), ("+0530", "+05:30"), ("Z", "+00:00"), ("   :  ", ""), ("+25:00", "")]
)
def test_an_odd_exif_offset_does_not_cost_the_time(offset, zone):
    exif = Image.Exif()
    exif.get_ifd(0x8769).update({0x9003: "2026:03:02 14:05:00", 0x9011: offset, 0xA431: "0000000"})
    assert decode_with_exif(saved(CLEAN, "JPEG", exif=exif)).exif[:2] == (None, f"2026-03-02T14:05:00{zone}")


def test_randomly_damaged_pictures_are_read_or_refused():
    outcomes = Counter(outcome(damaged(seed)) for seed in range(600))
    assert outcomes.keys() == {"read", "refused"}
