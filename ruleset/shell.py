"""Writes commands for the user to paste into their shell."""

import re
import shlex
import sys

PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")


def command_line(*words: object) -> str:
    return " ".join(_quoted(str(word)) for word in words)


def _quoted(word: str) -> str:
    """Quotes a word. On Windows it uses double quotes, which work in both cmd and PowerShell."""
    if sys.platform != "win32":
        return shlex.quote(word)
    return word if PLAIN_ON_WINDOWS.fullmatch(word) else '"' + word.replace('"', '""') + '"'
