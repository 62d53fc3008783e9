"""A picture of what every hand does in one position."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from bluffkit.evaluation.runs.plots import drawing

_MOST_MOVES = 14
_ROWS_A_PANEL = 63
_OTHER = "other"


def draw_heat_map(mixes: dict[str, dict[str, float]], title: str, out: Path) -> None:
    use: dict[str, float] = defaultdict(float)
    for mix in mixes.values():
        for move, chance in mix.items():
            use[move] += chance
    moves = sorted(sorted(use, key=lambda move: -use[move])[:_MOST_MOVES])
    chances = np.array([[mix.get(move, 0.0) for move in moves] for mix in mixes.values()])
    if len(use) > len(moves):
        moves, chances = [*moves, _OTHER], np.column_stack([chances, 1 - chances.sum(axis=1)])
    panels = math.ceil(len(mixes) / _ROWS_A_PANEL)
    rows, is_small = math.ceil(len(mixes) / panels), len(mixes) <= 21
    cell = 0.55 if is_small else 0.17
    size = (
        max(panels * (1.0 + cell * len(moves)) + 1.4, 6),
        2 + (0.35 if is_small else 0.135) * rows,
    )
    with drawing(out, size) as figure:
        for panel, axes in enumerate(figure.subplots(1, panels, squeeze=False)[0]):
            part = slice(panel * rows, (panel + 1) * rows)
            image = axes.imshow(chances[part], cmap="Blues", vmin=0, vmax=1, aspect="auto")
            font = 10 if is_small else 7
            axes.set_xticks(range(len(moves)), moves, rotation=90, fontsize=font + 1)
            axes.set_yticks(range(len(chances[part])), list(mixes)[part], fontsize=font)
            axes.tick_params(length=0, labeltop=not is_small)
            axes.spines[:].set_visible(False)
            for (row, column), chance in np.ndenumerate(chances[part] if is_small else []):
                ink = "white" if chance > 0.55 else "black"
                text = f"{chance:.0%}" if chance else ""
                axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=9)
        figure.colorbar(image, ax=figure.axes, format="{x:.0%}", shrink=0.9 if is_small else 0.4)
        figure.suptitle(title)
