"""Adapts Typer's commands to show clean help, and to report `OptionError` as a usage error.

Typer would otherwise put Python's type names, such as `<bool>` and `<list[str]>`, in the help.
"""

from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from ruleset.usage import OptionError


def _without_types(params: list[Any]) -> list[Any]:
    for param in params:
        if isinstance(param, TyperArgument) or param.is_flag:
            param.display_type_rich = lambda ctx: None
    return params


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except OptionError as error:
            raise typer.BadParameter(str(error), ctx, param_hint=error.option) from None

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (param for param in self.params if isinstance(param, TyperArgument))
        names = (str(one.metavar) if one.required else f"[{one.metavar}]" for one in arguments)
        return ["[OPTIONS]", *names]
