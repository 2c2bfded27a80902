"""Finds a Chromium for the browser's tests. As a script, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
HOW = (
    "The browser's tests need Chromium. Install it (`apt-get install chromium`, or "
    "`.venv/bin/playwright install chromium`), or set CHROMIUM to the path of one."
)


def find(playwright):
    places = os.environ.get("CHROMIUM", ""), *NAMES, playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, places)), None)


def launch(playwright):
    path = find(playwright)
    assert path, HOW
    return playwright.chromium.launch(executable_path=path, args=QUIET)


def install():
    if shutil.which("apt-get") and os.geteuid() == 0:
        # The packages that apt only recommends include a network daemon.
        commands = "apt-get update -qq", "apt-get install -qq -y --no-install-recommends chromium"
        if all(subprocess.run(one.split()).returncode == 0 for one in commands):
            return
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])


if __name__ == "__main__":
    with sync_playwright() as playwright:
        if not find(playwright):
            install()
        if not find(playwright):
            print(HOW, file=sys.stderr)
