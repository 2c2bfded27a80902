"""The values that `tune` may change, and the variant that it writes when it has changed some."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ruleset.api import Game
from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.lab.measure import catalogue
from ruleset.lab.measure.catalogue import Card
from ruleset.lab.studies.edits import written
from ruleset.spec.load import files
from ruleset.spec.model import params
from ruleset.spec.model.params import ITEM_SETTING, Value
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.ids import id_from
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

HEADING = "# The smallest change that `ruleset tune` found to meet the goals."
FURTHER_STEP = 0.4  # what each step after the first adds to the size of a change, which begins at 1


class Knob(NamedTuple):
    """A param or an attr. `values` are the ones that it may have, and `now` is the spec's own."""

    name: str
    title: str
    values: list[Value]
    now: Value

    @property
    def numbers(self) -> list[int]:
        """The values and then `now`, if all are numbers. Otherwise it is empty."""
        values = [*self.values, self.now]
        numbers = [v for v in values if isinstance(v, int) and not isinstance(v, bool)]
        return numbers if len(numbers) == len(values) else []

    def sizes(self) -> list[float]:
        """Returns how large a change each value is."""
        ranks = sorted({*self.numbers})
        steps = {
            value: abs(rank - ranks.index(self.numbers[-1])) for rank, value in enumerate(ranks)
        }
        return [
            0 if value == self.now else 1 + FURTHER_STEP * (steps.get(value, 1) - 1)  # type: ignore[arg-type]
            for value in self.values
        ]


def read_knobs(
    game: Game, grid: Mapping[str, Sequence[Text]], load: Callable[[Mapping[str, object]], Game]
) -> list[Knob]:
    """Checks every name and value against the game. Raises `SpecError`.

    Only compiling can check an item's value. So the game is compiled with the lowest number of each
    attr, with the highest, and with each value that is not a number.
    """
    spec, collector = game.compiled.document.spec, ErrorCollector()
    found: dict[str, list[Value]] = {name: [] for name in grid}
    for name, texts in grid.items():
        for text in texts:
            settled = params.settle(spec, game.players, {name: text}, collector)
            found[name] += (value for key, value in settled.items() if fold(key) == fold(name))
    collector.stop_on_errors()
    probes = {name: _probes(found[name]) for name in grid if ITEM_SETTING.fullmatch(name)}
    for turn in range(max(map(len, probes.values()), default=0)):
        try:
            load({name: values[turn % len(values)] for name, values in probes.items()})
        except SpecError as error:
            if any(one.code != Code.REQUIRE for one in error.diagnostics):
                raise
    return [_knob(game, name, [*dict.fromkeys(values)]) for name, values in found.items()]


def _probes(values: list[Value]) -> list[Value]:
    numbers = [value for value in values if isinstance(value, int)]
    others = (value for value in values if not isinstance(value, int))
    ends: list[Value] = [min(numbers), max(numbers)] if numbers else []
    return [*dict.fromkeys([*ends, *others])]


def _knob(game: Game, name: str, values: list[Value]) -> Knob:
    if not (setting := _setting(game, name)):
        spelt = next(key for key in game.params if fold(key) == fold(name))
        knob = Knob(spelt, spelt, values, game.params[spelt])
    else:
        card, attr, key = setting
        now = len(card.items) if attr == "copies" else card.attrs.get(attr)
        if key and isinstance(now, dict):
            now = next(amount for own, amount in now.items() if fold(own) == fold(key))
        title = f"the {attr} of {card.name}" + (f" in {key}" if key else "")
        knob = Knob(name, title, values, now if isinstance(now, int) else written(now))
    return knob._replace(values=sorted(values)) if knob.numbers else knob


def _setting(game: Game, name: str) -> tuple[Card, str, str | None] | None:
    """Returns the item, attr and key that a setting names, or None if it names a param."""
    if not (found := ITEM_SETTING.fullmatch(name)):
        return None
    items = catalogue.items_of(game)
    card = next(one for one in items if fold(id_from(found["item"], one.kind)) == fold(one.id))
    attr = next((own for own in card.attrs if fold(own) == fold(found["attr"])), found["attr"])
    return card, attr, found["key"]


def variant_text(game: Game, path: Path) -> str:
    """Returns a spec, to be saved at `path`, that extends the game's with all of its settings."""
    base = Path(game.compiled.document.sources[0].file)
    extends = Path(os.path.relpath(base.resolve(), path.resolve().parent)).as_posix()
    if files.bundled().get(base.stem) == base and not (path.parent / base.stem).is_file():
        extends = base.stem
    tree: dict[str, Any] = {"extends": extends}
    for name, value in game.compiled.given_params.items():
        if not (setting := _setting(game, name)):
            tree.setdefault("params", {})[str(name)] = value
            continue
        card, attr, key = setting
        changes = tree
        for part in ("components", "items", card.kind, "changes", card.id):
            changes = changes.setdefault(part, {})
        # A change replaces the whole of a table, so the other keys are written too.
        table = card.attrs.get(attr)
        whole = {k: v for k, v in table.items() if v is not None} if isinstance(table, dict) else {}
        changes[attr] = whole if key else value
    text = yaml.safe_dump(tree, sort_keys=False, allow_unicode=True, default_flow_style=False)
    return f"{HEADING}\n{text}"
