import os
import subprocess
import sys
import zipfile

from helpers import ROOT


def test_the_wheel_carries_the_games(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    def ruleset(*args):
        env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output(
            [sys.executable, "-m", "ruleset", *args], cwd=tmp_path, env=env, text=True
        )

    assert str(tmp_path / "site") in ruleset("list", "--json")
    assert "The city is empty." in ruleset("run", "pompeii-nine-houses")
    # This game is in a folder, with a CSV file.
    assert "The game is over" in ruleset("run", "deck-builder", "--bots=random")
    assert "سقوط پمپئی" in ruleset("run", "pompeii", "--bots=random", "--lang=fa")
    assert (tmp_path / "site/ruleset/serve/static/table.js").is_file()
    assert (tmp_path / "site/ruleset/docs/language.md").is_file()  # for the language server
    assert "1 board" in ruleset("print", "tic-tac-toe", "-o", "kit.pdf")
    ruleset("sweep", "pig", "--vary=players=2", "--bots=random", "--games=2", "--html=page.html")
    assert "even seats" in (tmp_path / "page.html").read_text()  # a template, and a second grammar
