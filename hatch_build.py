"""Leaves out the optional binary dependencies on systems that have no wheel for them.

The markers in pyproject.toml do most of that. But no marker can tell a Linux that uses musl, such
as Alpine, from any other, or a 32-bit Python on Windows from a 64-bit one. There `pip install .`
would try to compile the dependencies, and fail.
"""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging import tags

OPTIONAL = ("llvmlite", "pygraphviz")
WITHOUT_WHEELS = ("musllinux", "win32")


class LeaveOutMissingWheels(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if any(tag.startswith(WITHOUT_WHEELS) for tag in tags.platform_tags()):
            needs = self.metadata.core.dependencies
            needs[:] = [need for need in needs if not need.startswith(OPTIONAL)]
