"""Reading reports back."""

import base64
import io
import re

import numpy as np
from PIL import Image
from pypdf import PdfReader

from tests.case.helpers import Page


def squeezed(text):
    """Without spaces, since a PDF's lines break anywhere."""
    return re.sub(r"\s", "", text)


def page_texts(path):
    return [squeezed(page.extract_text()) for page in PdfReader(path).pages]


def text_of(path):
    return "".join(page_texts(path)) if path.suffix == ".pdf" else squeezed(Page(path).text)


def tiny(picture):
    return np.asarray(picture.convert("RGB").resize((12, 24)), float)


def pictures_in(path):
    """Each picture that a report holds, made tiny."""
    if path.suffix == ".pdf":
        return [tiny(image.image) for page in PdfReader(path).pages for image in page.images]
    sources = {image["src"].partition(",")[2] for image in Page(path).images}
    return [tiny(Image.open(io.BytesIO(base64.b64decode(source)))) for source in sources]


def appearing(path, crops):
    """The keys of those crops that a report pictures, and of those that it names by file or by hash."""
    pictures = np.array(pictures_in(path))
    text = text_of(path)
    crops = list(crops)
    differences = [np.abs(pictures - tiny(Image.open(crop.path))).mean(axis=(1, 2, 3)).min() for crop in crops]
    pictured = {crop.key for crop, difference in zip(crops, differences) if difference < 1.5}
    return pictured, {crop.key for crop in crops if crop.path.name in text or crop.key[:10] in text}
