"""Draws a comparison's ratios as an SVG: bars from 1x on a logarithmic scale, so that a loss is as long as an equal win."""
import math
from xml.sax.saxutils import escape

from page.comparison import times, title

WIDTH, TOP, ROW_HEIGHT, BOTTOM = 760, 72, 24, 14
MARGIN, CHARACTER_WIDTH = 16, 7
# It has a background of its own, since a page's theme need not be the system's.
STYLE = """<style>
text{font:13px system-ui,sans-serif;fill:#1f2328}.title{font-size:15px;font-weight:600}
.card{fill:#fff;stroke:#d1d9e0}.axis{stroke:#59636e}.stripe{fill:#f6f8fa}.wins{fill:#0969da}.loses{fill:#bc4c00}
@media(prefers-color-scheme:dark){text{fill:#e6edf3}.card{fill:#0d1117;stroke:#3d444d}.axis{stroke:#9198a1}
.stripe{fill:#151b23}.wins{fill:#4493f8}.loses{fill:#f0883e}}
</style>"""


def text(x, y, words, anchor="start", style=""):
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}" class="{style}">{escape(words)}</text>'


def box(style, x, y, width, height):
    return f'<rect class="{style}" x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" rx="2"/>'


def draw(heading, rows):
    """All rows must have a ratio, and agree on whether lower wins."""
    labels = [", ".join(row.labels).replace("`", "") for row in rows]
    left = 2 * MARGIN + CHARACTER_WIDTH * max(map(len, labels))
    middle = (left + WIDTH - MARGIN) / 2
    scale = (middle - left) / max(math.log(2), *(abs(math.log(row.ratio)) for row in rows))
    height = TOP + ROW_HEIGHT * len(rows) + BOTTOM
    sides = ("wins", "loses") if rows[0].lower_wins else ("loses", "wins")
    parts = [box("card", 0.5, 0.5, WIDTH - 1, height - 1), text(MARGIN, 28, heading, style="title"),
             text(middle - 22, TOP - 10, f"← Santoku {sides[0]}", "end", sides[0]), text(middle, TOP - 10, "1x", "middle"),
             text(middle + 22, TOP - 10, f"Santoku {sides[1]} →", "start", sides[1])]
    for index, (label, row) in enumerate(zip(labels, rows)):
        y, length = TOP + index * ROW_HEIGHT, scale * math.log(row.ratio)
        if index % 2 == 0:
            parts.append(box("stripe", MARGIN / 2, y, WIDTH - MARGIN, ROW_HEIGHT))
        # The caption goes on the side that the bar leaves free.
        caption_x, anchor = (middle - 8, "end") if length >= 0 else (middle + 8, "start")
        parts += [text(MARGIN, y + 17, label),
                  box("loses" if row.loses else "wins", middle + min(length, 0), y + 4, abs(length), ROW_HEIGHT - 8),
                  text(caption_x, y + 17, f"{times(row.ratio)} {title(row.best_peer)}", anchor)]
    parts.append(f'<path class="axis" d="M{middle:.1f} {TOP - 4}V{height - BOTTOM + 4}"/>')
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
                      f'viewBox="0 0 {WIDTH} {height}" role="img">', f"<title>{escape(heading)}</title>", STYLE, *parts,
                      "</svg>\n"])
