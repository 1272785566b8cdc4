"""Pictures of a trial: ranked examples with their chains (Fig. 7), and the least and most reliable crops (Fig. 5)."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from faim_core.intake.decode import read_image
from faim_core.matching.matcher import Matcher
from trainer.evaluate import Trial

WIDE = 64
TALL = 128
CAPTION = 28
GAP = 6
EXAMPLES = 6
RANKS = 5
EXTREMES = 14
Cell = tuple[Path, str, str] | None  # a picture, its caption and its frame's colour; None is a gap


def draw_sheet(rows: list[list[Cell]], out: Path) -> None:
    step = (WIDE + GAP, TALL + CAPTION + GAP)
    sheet = Image.new("RGB", (max(map(len, rows)) * step[0] + GAP, len(rows) * step[1] + GAP), "white")
    pen = ImageDraw.Draw(sheet)
    for line, row in enumerate(rows):
        for column, cell in enumerate(row):
            if cell:
                path, caption, colour = cell
                x = GAP + column * step[0]
                y = GAP + line * step[1]
                sheet.paste(Image.fromarray(read_image(path)).resize((WIDE, TALL)), (x, y))
                pen.rectangle((x - 2, y - 2, x + WIDE + 1, y + TALL + 1), outline=colour, width=2)
                pen.multiline_text((x, y + TALL + 3), caption, fill="black", spacing=1)
    sheet.save(out)


def draw_figures(trial: Trial, matcher: Matcher, root: Path, folder: Path, clothes: str) -> None:
    crops = trial.indexed_crops

    def cell(row: int, caption: str, person: str) -> Cell:
        right = crops[row].person == person
        return (
            root / crops[row].path,
            f"{caption}\n{'right' if right else 'wrong'}",
            "green" if right else "red",
        )

    rows: list[list[Cell]] = []
    for query in np.unique(np.linspace(0, len(trial.queries) - 1, EXAMPLES).astype(int)):
        crop = trial.query_crops[query]
        hits = trial.search(matcher, query, RANKS, chains=1, clothes=clothes)
        rows.append([(root / crop.path, "Query", "black"), None])
        rows[-1] += [
            cell(hit.index, f"#{rank}, was {hit.direct_rank}", crop.person) for rank, hit in enumerate(hits, 1)
        ]
        for name, route in hits[0].routes.items():
            links = route.chains[0].intermediaries if route.chains else ()
            rows[-1] += [None, *(cell(row, f"#1 by {name} {route.feasibility:.2f}", crop.person) for row in links)]
    folder.mkdir(parents=True, exist_ok=True)
    draw_sheet(rows, folder / "examples.png")
    reliability = trial.gallery.reliability
    order = np.argsort(reliability)
    ends = (order[:EXTREMES], order[::-1][:EXTREMES])
    draw_sheet(
        [[(root / trial.gallery_crops[r].path, f"r {reliability[r]:.2f}", "white") for r in end] for end in ends],
        folder / "reliability.png",
    )
