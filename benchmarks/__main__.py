"""`python -m benchmarks [NAME…]` runs them all, or those that are named."""

import platform
import sys
from importlib import import_module

# Those that measure memory come first, since a child reports its parent's peak if that is larger.
NAMES = (
    "startup",
    "validation",
    "faults",
    "cards",
    "printing",
    "scaling",
    "learning",
    "lab",
    "editing",
    "engines",
    "playouts",
    "boards",
    "abilities",
    "reports",
    "search",
    "strength",
    "untuned",
    "loop",
    "environments",
    "tables",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"there is no benchmark {unknown.pop()}; choose from {', '.join(NAMES)}")
print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
for name in (name for name in NAMES if name in (sys.argv[1:] or NAMES)):
    for what, measured, target, met in import_module(f"benchmarks.{name}").results():
        print(f"{what:42}{measured:42}{target:20}{'met' if met else 'MISSED'}", flush=True)
