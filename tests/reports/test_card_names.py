"""The lab's reports show cards under their names, which stay text."""

import csv
from html import escape

from printed_games import SHOWN_NAMES, odd

from ruleset.reports.markdown import escaped


def test_names_stay_text_in_each_form_of_a_report(cli, tmp_path):
    spec = odd(tmp_path)
    spec.write_text(spec.read_text("utf-8").replace("empty(P2.hand)", "round > 1"), "utf-8")
    options = "simulate", "odd.yaml", "--games=200", "--seed=1", "--bots=random", "--engine=python"
    status, out, _ = cli(*options, "--html=page.html", "--csv=games.csv")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert (status, "\x1b" in out + page, "<script" in page) == (0, False, False)
    assert sum(f"play {name} " in out for name in SHOWN_NAMES) == 6  # the best and the worst
    names = (
        escape(name, False).replace('"', "&#34;").replace("'", "&#39;") for name in SHOWN_NAMES
    )
    assert [name for name in names if name not in page] == []
    with (tmp_path / "games.csv").open(encoding="utf-8", newline="") as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)
    markdown = cli(*options, "--markdown")[1]
    rows = [f"| play {escaped(name)} |" in markdown for name in SHOWN_NAMES]
    assert sum(rows) == 6 and "<script" not in markdown.replace("\\<", "")
