"""Any spec as a PettingZoo environment or an OpenSpiel game. See docs/adapters.md."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_rl() -> Iterator[None]:
    """For imports of what the extra `rl` installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = "install Ruleset with its extra `rl`, as in `pip install '.[rl]'`"
        message = f"this adapter needs `{error.name}`; {remedy}"
        raise ModuleNotFoundError(message, name=error.name) from None
