"""Keeps a module importable under the name that it had in an earlier release.

The old name gives the very same module object, so both names share classes and state.
"""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType


class _Finder:
    """A finder and loader for `sys.meta_path`, which Python asks after its own have failed."""

    def __init__(self, new_names: Mapping[str, str]) -> None:
        self.new_names = new_names

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        # Subclassing `importlib.abc.Loader` would import much that no command needs.
        return ModuleSpec(name, self) if name in self.new_names else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self.new_names[module.__name__])


def keep_importable(new_names: Mapping[str, str]) -> None:
    """`new_names` maps each old name of a module to its present one."""
    sys.meta_path.append(_Finder(new_names))
