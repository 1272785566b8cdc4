"""FAIM's person detector beside NanoDet-m, in one run: AP50, recall at a precision of 90%, and time on one core.

DATA holds pets/ (vtest.avi and gt.txt), peers/nanodet-m.onnx, and viper/ and prid/ with their crops.
"""

import argparse
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from numpy.random import default_rng

from faim_core.model.detector import CONFIDENT, SMALLEST, Detections, Detector
from faim_core.model.sessions import start_session
from resources import DETECTOR
from trainer.detection.scoring import Truth, judge, score_detections
from trainer.synthetic.scenes import View, compose
from trainer.synthetic.stock import Stock, render_stock

Frames = Iterator[tuple[np.ndarray, Truth]]

LOWEST_SCORE = 0.05
UNSEEN_SEED = 1_000_003
RENDERED_FRAMES = 40


class NanoDet:
    """In float32, on about 640 x 640 pixels with the aspect kept."""

    def __init__(self, path: Path) -> None:
        self.session = start_session(path.read_bytes(), {})

    def detect(self, frame: np.ndarray, threshold: float) -> Detections:
        size = np.array(frame.shape[1::-1])
        width, height = (np.rint(size * 20 / np.sqrt(size.prod())) * 32).astype(int).tolist()
        image = cv2.dnn.blobFromImage(frame, size=(width, height), swapRB=True)
        outputs = self.session.run(None, {"image": image})
        boxes = []
        scores = []
        for stride, classes, logits in zip((8, 16, 32), outputs[:3], outputs[3:]):
            cells = np.flatnonzero(classes[0, :, 0] >= threshold)
            centres = np.c_[cells % (width // stride), cells // (width // stride)] + 0.5
            odds = np.exp(logits[0, cells].reshape(-1, 4, 8))
            reach = odds @ np.arange(8) / odds.sum(2)
            boxes.append(np.c_[centres - reach[:, :2], centres + reach[:, 2:]] * stride)
            scores.append(classes[0, cells, 0])
        corners = (np.concatenate(boxes) * np.tile(size / [width, height], 2)).clip(0, np.tile(size, 2))
        placed = np.c_[corners[:, :2], corners[:, 2:] - corners[:, :2]]
        kept = np.array(cv2.dnn.NMSBoxes(placed.tolist(), np.concatenate(scores).tolist(), 0, 0.5), int)
        return Detections(corners[kept], np.concatenate(scores)[kept])


def pets(folder: Path, step: int) -> Frames:
    """MOTChallenge counts frames and pixels from 1, and marks with a 0 the people who need not be found."""
    rows = np.loadtxt(folder / "gt.txt", delimiter=",")
    video = cv2.VideoCapture(str(folder / "vtest.avi"))
    for number in count(1):
        decoded, frame = video.read()
        if not decoded:
            return
        if number % step == 0:
            own = rows[rows[:, 0] == number]
            corners = own[:, 2:4] - 1
            yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), Truth(np.c_[corners, corners + own[:, 4:6]], own[:, 6] > 0)


def enlarged(frames: Frames, factor: float) -> Frames:
    for frame, truth in frames:
        yield cv2.resize(frame, None, fx=factor, fy=factor), Truth(truth.boxes * factor, truth.counted)


def greyed(frames: Frames) -> Frames:
    for frame, truth in frames:
        yield cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), truth


def pasted(folder: Path, stock: Stock) -> Frames:
    """Real crops, from 64 to 600 pixels tall, side by side on rendered backdrops. A crop's edge gives some help."""
    rng = default_rng(0)
    crops = iter(rng.permutation(sorted(path for path in folder.rglob("*") if path.suffix in (".jpg", ".png", ".bmp"))))
    for backdrop in stock.backdrops[:RENDERED_FRAMES]:
        frame = cv2.resize(backdrop, (1280, 720))
        boxes = []
        for left in range(20, 1280 - 240, 250):
            height = round(64 * (600 / 64) ** rng.random())
            width = round(0.38 * height)
            top = rng.integers(720 - height)
            crop = cv2.imread(str(next(crops)), cv2.IMREAD_COLOR_RGB)
            frame[top : top + height, left : left + width] = cv2.resize(crop, (width, height))
            boxes.append([left, top, left + width, top + height])
        yield frame, Truth(np.array(boxes, float), np.ones(len(boxes), bool))


def rendered(stock: Stock, size: tuple[int, int], stature: float, steepness: float, light: str) -> Frames:
    view = View(steepness, light, shadow=np.array([0.6, 0.3]), shadow_depth=0.5)
    for number in range(RENDERED_FRAMES):
        scene = compose(default_rng([UNSEEN_SEED, number]), stock, size, stature, view)
        tall_enough = scene.boxes[:, 3] - scene.boxes[:, 1] >= SMALLEST
        yield scene.pixels, Truth(scene.boxes, scene.clear & tall_enough)


def compare(name: str, frames: Frames, detectors: dict[str, Detector | NanoDet]) -> None:
    """The detectors take turns on each frame, so that a busy machine slows both. Times are at a usual threshold."""
    results = {label: [] for label in detectors}
    seconds = {label: [] for label in detectors}
    for frame, truth in frames:
        for label, detector in detectors.items():
            results[label].append((detector.detect(frame, LOWEST_SCORE), truth))
            start = time.process_time()
            detector.detect(frame, CONFIDENT)
            seconds[label].append(time.process_time() - start)
    for label, pairs in results.items():
        scores = score_detections(pairs)
        people = sum(truth.counted.sum() for _, truth in pairs)
        kept = [right for pair in pairs for score, right in judge(*pair) if score >= CONFIDENT]
        recall = 100 * sum(kept) / people
        precision = 100 * sum(kept) / max(len(kept), 1)
        print(
            f"{name:24} {label:8} {people:5} boxes  AP50 {scores.average_precision:4.1f}"
            f"  recall {scores.recall:4.1f} (from {scores.threshold:.2f})"
            f"  at {CONFIDENT}: recall {recall:4.1f}, precision {precision:4.1f}"
            f"  {1000 * np.median(seconds[label]):5.1f} ms",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--detector", type=Path, default=DETECTOR)
    parser.add_argument("--step", type=int, default=1, help="Take one in so many of PETS's frames.")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    data = arguments.data
    detectors = {"FAIM": Detector(arguments.detector), "NanoDet": NanoDet(data / "peers" / "nanodet-m.onnx")}
    run = partial(compare, detectors=detectors)
    run("PETS", pets(data / "pets", arguments.step))
    run("PETS in grey", greyed(pets(data / "pets", 10)))
    run("PETS at 0.6 times", enlarged(pets(data / "pets", 10), 0.6))
    run("PETS at 1920 x 1440", enlarged(pets(data / "pets", 10), 2.5))
    stock = render_stock(UNSEEN_SEED, people=40, props=80, backdrops=RENDERED_FRAMES)
    run("VIPeR, pasted", pasted(data / "viper", stock))
    run("PRID, pasted", pasted(data / "prid", stock))
    run("Rendered, eye level", rendered(stock, (1920, 1080), 250, 0.2, "visible"))
    run("Rendered, small", rendered(stock, (768, 576), 50, 0.5, "visible"))
    run("Rendered, from above", rendered(stock, (768, 576), 110, 0.92, "visible"))
    run("Rendered, infrared", rendered(stock, (768, 576), 110, 0.5, "infrared"))
    run("Rendered, filling 4K", rendered(stock, (3840, 2160), 1800, 0.2, "visible"))


if __name__ == "__main__":
    main()
