"""Joins a file with the files that it includes, which are parts of one spec."""

from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, placed
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

# The entries under these are declarations. Each is in one file, though its parts could be merged.
WHOLE = (("define",), ("actions",), ("events",), ("phases",), ("params",), ("tests",))


def joined(
    first: Mapping, second: Mapping, collector: ErrorCollector, path: tuple[str, ...] = ()
) -> Mapping:
    """Merges two mappings, with the first's keys first. No key may be given two values.

    Unlike a variant, neither file changes the other. Only a kind's `list` can be in both.
    """

    def name(key: Text) -> str:
        return fold(key.partition("(")[0].strip() if path in WHOLE[:3] else key)

    pairs = {name(key): (key, value) for key, value in first.items()}
    for key, value in second.items():
        old_key, old = pairs.setdefault(name(key), (key, value))
        if old is value or not path and key == "ruleset" and old == value:
            continue
        if path[:2] == ("components", "items") and path[3:] == () and key == "list":
            pairs[name(key)] = old_key, _one_list(old, value)
        elif isinstance(old, Mapping) and isinstance(value, Mapping) and path not in WHOLE:
            pairs[name(key)] = old_key, joined(old, value, collector, (*path, key))
        else:
            message = f"`{key}` is given in {old_key.source.name} too; keep one of them"
            collector.add(key.duplicate(old_key, message).diagnostics[0])
    return placed(pairs.values(), first)


def _one_list(first: Tree, second: Tree) -> Sequence:
    whole = Sequence(
        entry
        for part in (first, second)
        for entry in (part if isinstance(part, Sequence) else [part])
    )
    whole.put(first.source, first.start, first.end)
    return whole


def names_in(layer: Mapping) -> list[Text]:
    """Takes `include` out of a file's keys, and gives the files that it names."""
    value = layer.pop(Text("include"), None)
    entries = [] if value is None else list(value) if isinstance(value, Sequence) else [value]
    for entry in (entry for entry in entries if not isinstance(entry, Text)):
        raise entry.error(Code.SHAPE, "`include` takes a file name, or a list of them")
    return [entry for entry in entries if isinstance(entry, Text)]
