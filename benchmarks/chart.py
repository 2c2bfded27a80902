"""`python -m benchmarks.chart` draws the README's chart, from the sweep in docs/balance.md."""

import json
import subprocess

from benchmarks.measure import ROOT, RULESET
from ruleset.reports import plots

BOT = "mcts:100"
SWEEP = "sweep pompeii-escape --vary lava_spread=0,1,2,4,8,12,20 --games 400 --seed 1 --json"

cells = json.loads(subprocess.check_output([RULESET, *SWEEP.split()]))["cells"]
points = {
    str(cell["values"]["lava_spread"]): plots.Point(
        cell["win_share_by_bot"][BOT], *cell["intervals"]["win_share_by_bot"][BOT]
    )
    for cell in cells
}
words = {"0": "The lava stands still", "1": "It spreads after every step"}
rows = {words.get(steps, f"Every {steps} steps"): point for steps, point in points.items()}
under = f"Wins of {BOT} against random, with 95% intervals"
chart = plots.ranges("", {"": rows}, "share", 0.5, under)
(ROOT / "docs/lava.svg").write_text(chart.svg, "utf-8")
