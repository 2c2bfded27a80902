"""Finds each of the engine's own phrases in the source."""

import ast
import re

from helpers import ROOT


def used():
    found = {}
    for path in sorted([*ROOT.glob("ruleset/**/*.py"), *ROOT.glob("interpreter/**/*.py")]):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
                called = getattr(node.func, "attr", getattr(node.func, "id", ""))
                found |= {node.args[0].value: path} if called in ("say", "phrase") else {}
    for path in sorted(ROOT.glob("ruleset/serve/static/*.js")):
        found |= dict.fromkeys(re.findall(r'\bsay\("([^"]*)"', path.read_text("utf-8")), path)
    return found
