"""Redraw docs/pictures. The chart of speeds is drawn from the table in docs/performance.md."""

import re
import sys
import tempfile
from pathlib import Path

from PIL import Image

from examples import PAGES, ROOT, differences
from seqentropy.plot.style import BLUE, INK, SMALL, panel, styled

PICTURES = ROOT / "docs/pictures"
WIDEST = 1440
NO_RIVAL = "parsing|lcc_simp|SeqKit|loadtxt|NumPy|^our|^the same|^–"
"""Yardsticks that do another job, or a smaller one, stay out of the chart."""


@styled
def speed_chart():
    table = (ROOT / "docs/performance.md").read_text().replace("`", "")
    rows = [row for line in table.splitlines() if len(row := line.strip("| ").split(" | ")) == 9]
    races = sorted(
        (float(row[6]), f"{row[0]}\nagainst {row[3]}")
        for row in rows
        if row[8] == "yes" and not re.search(NO_RIVAL, row[3])
    )
    ratios, names = zip(*races, strict=True)
    figure, ax = panel(None, 7.2, 0.7 + 0.34 * len(races))
    bars = ax.barh(names, [ratio - 1 for ratio in ratios], left=1, height=0.65, color=BLUE)
    ax.bar_label(bars, [f"{ratio:.3g} ×" for ratio in ratios], padding=3, size=SMALL, color=INK)
    ax.set(
        xscale="log", xlim=(1, 2 * max(ratios)), xlabel="Times as fast as the peer (logarithmic)"
    )
    ax.xaxis.set_major_formatter("{x:g}")
    ax.tick_params(axis="y", length=0)
    return figure


def keep(picture):
    """Save a picture at a size and with a palette that suit a web page."""
    image = Image.open(picture).convert("RGB")
    image.thumbnail((WIDEST, 4 * WIDEST), Image.Resampling.LANCZOS)
    palette = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    palette.save(PICTURES / picture.name, optimize=True)


for page in [Path(x).resolve() for x in sys.argv[1:]] or PAGES:
    with tempfile.TemporaryDirectory() as name:
        folder, wanted = Path(name), re.findall(r"pictures/([\w.-]+)\)", page.read_text())
        for difference in differences(page, folder):
            print(f"{page.name} is out of date: {difference}")
        if "speed.png" in wanted:
            speed_chart().savefig(folder / "speed.png")
        for picture in wanted:
            keep(folder / picture)
