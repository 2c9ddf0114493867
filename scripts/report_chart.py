"""The report's chart: each operation's speed-ups on a logarithmic axis, one dot a matrix."""

from __future__ import annotations

import math
from html import escape
from typing import Sequence

from report_contests import Comparison, Measure
from report_data import MAIN, BadFile, Machine

WIDTH = 960
LEFT = 420
RIGHT = WIDTH - 140
ROW = 30
MARGIN = 16
# One stalled peer would otherwise squeeze all the other dots together.
LARGEST_RATIO = 16
INK = "#1f2328"
FAINT = "#59636e"
GRID = "#e1e4e8"
FASTER = "#0969da"
SLOWER = "#bc4c00"


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def upright(x: float, top: float, bottom: float, colour: str, width: float) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{colour}" stroke-width="{width}"/>'


class Axis:
    """Whole powers of two around all the ratios, and at least from 0.5 to 2. The largest are cut."""

    def __init__(self, ratios: Sequence[float]) -> None:
        self.first = min(math.floor(math.log2(min(ratios))), -1)
        self.last = max(math.ceil(math.log2(min(max(ratios), LARGEST_RATIO))), 1)

    def x(self, ratio: float) -> float:
        power = min(math.log2(ratio), self.last)
        return LEFT + (power - self.first) / (self.last - self.first) * (RIGHT - LEFT)

    def ticks(self) -> list[float]:
        step = math.ceil((self.last - self.first) / 10)
        return [2.0**power for power in range(self.first, self.last + 1) if power % step == 0]


def panel(title: str, rows: Sequence[Comparison], axis: Axis, top: int) -> list[str]:
    faint = f' fill="{FAINT}"'
    bold = ' font-weight="bold"'
    first = top + 12
    bottom = first + ROW * len(rows)
    parts = [
        text(MARGIN, top, title, style=bold),
        text(WIDTH - 76, top, "mean", "end", faint),
        text(WIDTH - MARGIN, top, "worst", "end", faint),
    ]
    for tick in axis.ticks():
        parts.append(upright(axis.x(tick), first, bottom, FAINT if tick == 1 else GRID, 1))
        label = f"{tick:.3g}x" + (" or more" if tick == LARGEST_RATIO else "")
        parts.append(text(axis.x(tick), bottom + 16, label, "middle", faint))
    for index, row in enumerate(rows):
        y = first + ROW * index + ROW // 2
        label = row.title if row.group == MAIN else f"{row.title}: {row.group}"
        parts.append(text(MARGIN, y + 4, label))
        for number, pair in enumerate(row.pairs):
            # Dots sit on five levels, so that equal ratios do not hide each other.
            level = (2 * number + 2) % 5 - 2
            parts.append(
                f'<circle cx="{axis.x(pair.speed_up):.1f}" cy="{y + 3 * level}" r="3.5" '
                f'fill="{FASTER if pair.speed_up >= 1 else SLOWER}" fill-opacity="0.55">'
                f"<title>{escape(pair.ours.matrix)}: {pair.speed_up:.2f}x</title></circle>"
            )
        parts.append(upright(axis.x(row.mean), y - 11, y + 11, INK, 2.5))
        parts.append(text(WIDTH - 76, y + 4, f"{row.mean:.2f}x", "end", bold))
        parts.append(text(WIDTH - MARGIN, y + 4, f"{row.worst.speed_up:.2f}x", "end"))
    return parts


def is_charted(row: Comparison) -> bool:
    """Contests with peers in which both sides had the same freedom, on large double matrices."""
    is_main = row.is_subset or row.group in (MAIN, "files")
    return bool(row.pairs) and row.contest.measure is Measure.PEERS and row.is_fair and is_main


def chart(panels: Sequence[tuple[Machine, Sequence[Comparison]]]) -> str:
    shown = [(machine, [row for row in rows if is_charted(row)]) for machine, rows in panels]
    ratios = [pair.speed_up for _, rows in shown for row in rows for pair in row.pairs]
    if not ratios:
        raise BadFile("nothing to chart: no main case was run by both ReproSparse and a peer")
    axis = Axis(ratios)
    title = "ReproSparse's speed-up over the fastest peer"
    key = "A dot is one case, and a bar their geometric mean. Right of 1x, ReproSparse is faster."
    parts = [
        text(MARGIN, 28, title, style=' font-size="16" font-weight="bold"'),
        text(MARGIN, 48, key, style=f' fill="{FAINT}"'),
    ]
    top = 82
    for machine, rows in shown:
        if rows:
            parts += panel(machine.title, rows, axis, top)
            top += ROW * len(rows) + 64
    height = top - 20
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="{INK}">',
            f"<title>{title}</title>",
            f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
