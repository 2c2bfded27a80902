"""The kinds of value in the model, and how a mistake in a spec's shape is reported."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import core_schema

from ruleset.diagnostics import Diagnostic, SpecError, did_you_mean, nearest, suggest
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, add_space, placed, texts
from ruleset.spec.text import names
from ruleset.spec.text.quoting import quote_it
from ruleset.spec.text.source import Placed, Text

Path = tuple[int | str, ...]

_building = threading.Lock()  # pydantic builds a model on first use, which is not thread-safe


class Misshapen(ValueError):
    """A value has the wrong form. It is a `ValueError`, since pydantic gathers all of those."""

    def __init__(self, tree: Placed, message: str) -> None:
        self.diagnostic = tree.diagnostic(Code.SHAPE, message)


def _text(tree: Tree) -> Text:
    if isinstance(tree, Text):
        return tree
    if isinstance(tree, Mapping):
        remedy = quote_it(tree.source, tree.start)
        raise Misshapen(tree, f"one value is due here, but YAML reads `key: value`; {remedy}")
    hint = "a range is written `2..4`" if tree.flow else "write statements under `|`, with no `-`"
    numbers = all(isinstance(entry, Text) and entry.isdecimal() for entry in tree)
    ending = f"; {hint}" if numbers or not tree.flow else ""
    raise Misshapen(tree, f"one value is due here, not a list{ending}")


def as_code(tree: Tree) -> Text:
    """Returns a value as code. YAML reads `[north, south]` as a list, so this takes its text."""
    if isinstance(tree, Sequence) and tree.flow:
        return Text.at(tree.source.text[tree.start : tree.end], tree.source, tree.start, tree.end)
    if isinstance(tree, Mapping) and tree.flow and tree.source.text[tree.start] == "{":
        remedy = "write a list, read as `[3, 5][n]`, or `a if test else b`"
        raise Misshapen(tree, f"code is due here, and it has no `{{key: value}}`; {remedy}")
    return _text(tree)


def read_code(tree: Tree) -> Text:
    """Like `as_code`, for a `Raw` value that is read after the model is made."""
    try:
        return as_code(tree)
    except Misshapen as error:
        raise SpecError([error.diagnostic]) from None


def read_words(tree: Tree) -> Text:
    """Reads one scalar from a `Raw` value, after the model is made."""
    try:
        return _text(tree)
    except Misshapen as error:
        raise SpecError([error.diagnostic]) from None


def _name(tree: Tree) -> Text:
    text = _text(tree)
    if fault := names.name_fault(text):
        raise Misshapen(text, fault)
    return text


def _name_or_numeral(tree: Tree) -> Text:
    text = _text(tree)
    return text if names.NUMERAL.fullmatch(names.fold(text)) else _name(text)


def _flag(tree: Tree) -> bool:
    text = _text(tree)
    if text.lower() not in names.BOOLEANS:
        raise Misshapen(text, f"`true` or `false` is due here, not `{text}`")
    return names.BOOLEANS[text.lower()]


def _count(tree: Tree) -> int:
    count = names.number(_text(tree))
    if count is None or not 0 < count < 2**31:
        raise Misshapen(tree, "a whole number in digits, from 1 to 2147483647, is due here")
    return count


class OneOf:
    """Marks a `Text` that is one of a few words."""

    def __init__(self, *options: str) -> None:
        self.options = options

    def _check(self, tree: Tree, info: ValidationInfo) -> Text:
        text = _text(tree)
        if names.fold(text) in self.options:
            return text
        found = text.diagnostic(Code.SHAPE, f"`{text}` is not allowed here")
        assert info.context is not None
        info.context.append((suggest(found, text, self.options, "write one of"), ()))
        # Any of them will do to check the rest by.
        return text.renamed(nearest(text, self.options) or self.options[0])

    def __get_pydantic_core_schema__(self, *_: Any) -> Any:
        return core_schema.with_info_plain_validator_function(self._check)

    def __get_pydantic_json_schema__(self, *_: Any) -> dict[str, Any]:
        return {"enum": [*(int(o) for o in self.options if o.isdecimal()), *self.options]}


def _listed(tree: Tree) -> Tree | list[Tree]:
    return tree if isinstance(tree, Sequence) else [tree]


def _labelled(tree: Tree) -> Mapping | dict[Text, Tree]:
    if isinstance(tree, Mapping):
        return tree
    return {as_code(entry): entry for entry in (tree if isinstance(tree, Sequence) else [tree])}


def _linked(tree: Tree) -> Tree | dict[Text, list[Text]]:
    if not isinstance(tree, Sequence):
        return tree
    places: dict[Text, list[Text]] = {}
    for place in map(_text, tree):
        if place in places:
            raise Misshapen(place, f"`{place}` is in this list twice")
        places[place] = []
    return places


def _json_type(*types: str) -> dict[str, Any]:
    """Gives a value's JSON Schema. It allows any scalar, since editors do guess YAML's types."""
    return {"type": [*types, "string", "number", "boolean"]}


def _shown(*types: str) -> WithJsonSchema:
    return WithJsonSchema(_json_type(*types))


class _ReadBy:
    """Marks a value that one function reads, and gives its JSON Schema.

    pydantic's `PlainValidator` does the same. But for each key it also inspects the function and
    builds a serialiser, which every command would pay for as it starts.
    """

    def __init__(self, read: Callable[[Tree], object], json_schema: dict[str, Any]) -> None:
        self.read, self.json_schema = read, json_schema

    def __get_pydantic_core_schema__(self, *_: Any) -> Any:
        return core_schema.no_info_plain_validator_function(self.read)

    def __get_pydantic_json_schema__(self, *_: Any) -> dict[str, Any]:
        return dict(self.json_schema)


Words = Annotated[Text, _ReadBy(_text, _json_type())]
SourceCode = Annotated[Text, _ReadBy(as_code, _json_type("array"))]
Name = Annotated[Text, _ReadBy(_name, _json_type())]
EnumValue = Annotated[Text, _ReadBy(_name_or_numeral, _json_type())]
Flag = Annotated[bool, _ReadBy(_flag, {"enum": [True, False, *names.BOOLEANS]})]
Count = Annotated[int, _ReadBy(_count, {"type": ["integer", "string"]})]
Raw = Annotated[Tree, _ReadBy(lambda tree: tree, _json_type("array", "object"))]
Codes = Annotated[list[SourceCode], BeforeValidator(_listed), _shown("array")]
Conditions = Codes
Neighbours = Annotated[dict[Name, list[Name]], BeforeValidator(_linked), _shown("array", "object")]
Names = Annotated[list[Name], BeforeValidator(_listed), _shown("array")]
Several = Annotated[list[Words], BeforeValidator(_listed), _shown("array")]
Labelled = Annotated[dict[Words, SourceCode], BeforeValidator(_labelled), _shown("array", "object")]


def key(about: str, default: Any = None) -> Any:
    """Declares a key that may be left out. `about` is what `ruleset schema` says of it."""
    return Field(default, description=about)


def required(about: str) -> Any:
    return Field(description=about)


class Section(BaseModel):
    """A mapping with fixed keys. `shorthand` is the key that a lone value stands for."""

    model_config = ConfigDict(defer_build=True, arbitrary_types_allowed=True)
    shorthand: ClassVar[str | None] = None
    open_keys: ClassVar[str | None] = None  # the field that takes all other keys
    nested_keys: ClassVar[dict[str, str]] = {}  # keys of a subsection, each with that subsection
    stray_pairs: ClassVar[str] = ""  # the hint for an unknown key whose value is a mapping

    # The place of the section. No spec can write this alias, so `at` cannot clash with a key.
    at: Annotated[Placed, _shown()] = Field(validation_alias="\0")

    @classmethod
    def written_keys(cls) -> dict[str, FieldInfo]:
        """Returns the fields by the keys that a spec writes. A key such as `else` is an alias."""
        fields = cls.model_fields.items()
        return {one.alias or key: one for key, one in fields if key not in ("at", cls.open_keys)}

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, tree: Tree, info: ValidationInfo) -> dict[str, Any]:
        if cls.shorthand and not isinstance(tree, Mapping):
            return {"\0": tree, cls.shorthand: tree}
        keys = cls.written_keys()
        if not isinstance(tree, Mapping):
            hint = _unspaced(tree) or f", with the keys {', '.join(keys)}"
            raise Misshapen(tree, f"`key: value` pairs are due here{hint}")
        data: dict[str, Any] = {str(key): value for key, value in tree.items() if key in keys}
        others = {key: value for key, value in tree.items() if key not in keys}
        assert info.context is not None
        for key, value in list(others.items()):
            # An item's key counts as misspelt only if it could not be the name of an attr.
            if cls.open_keys and "id" in data and not isinstance(value, Mapping):
                continue
            # Of keys that are equally near, one that is absent and takes such a value is meant.
            pairs = isinstance(value, Mapping)
            likely = sorted(keys, key=lambda k: (k in data, (keys[k].default == {}) != pairs))
            meant = None if key in cls.nested_keys else nearest(key, likely)
            if cls.open_keys and meant != ("each" if isinstance(value, Mapping) else "id"):
                continue
            if cls.open_keys and meant == "each" and "each" in data:
                continue
            found = key.diagnostic(Code.UNKNOWN_KEY, f"`{key}` is not a key here")
            if ":" in key:
                found = found.adding(f"; {add_space(key)}")
            elif key in cls.nested_keys:
                found = found.adding(f"; it belongs under `{cls.nested_keys[key]}`")
            elif meant:
                found = did_you_mean(found, key, meant)
            elif pairs and cls.stray_pairs:
                found = found.adding(f"; {cls.stray_pairs}")
            else:
                found = found.adding(f"; the keys here are {', '.join(keys)}")
            # The value is checked under the key that was meant, which is then not missing.
            taken = meant and data.setdefault(meant, others.pop(key)) is value
            info.context.append((found, () if taken else (key, *texts(value))))
        return {**data, "\0": tree, **({cls.open_keys: others} if cls.open_keys else {})}


S = TypeVar("S", bound=Section)


def validate(model: type[S], tree: Mapping, collector: ErrorCollector) -> S:
    """Checks a tree against a model, and returns the model without the misshapen parts.

    Their mistakes go to `collector`. This raises if a part that is required cannot be read.
    """
    stray: list[tuple[Diagnostic, Iterable[str]]] = []
    with _building:
        model.model_rebuild()
    try:
        return model.model_validate(tree, context=stray)
    except ValidationError as error:
        faults = error.errors()
    finally:
        # A key that is stray in one place is still worth reporting in another.
        for found, _ in stray:
            collector.add(found)
        collector.lose(text for _, lost in stray for text in lost)
    for fault in faults:
        if fault["type"] != "missing" or not collector.hides(str(fault["loc"][-1])):
            collector.add(_explain(fault))
    rest = _without(tree, [_extent(fault["loc"]) for fault in faults], collector)
    try:
        return model.model_validate(rest, context=[])
    except ValidationError:
        raise SpecError(collector.errors or map(_explain, faults)) from None


def validate_late(model: type[S], name: Text, tree: Tree, collector: ErrorCollector) -> S:
    """Validates a top-level key that is read only when it is needed. `model` has that one key."""
    return validate(model, placed([(name, tree)], tree), collector)


def _extent(path: Path) -> Path:
    """Returns the path to leave out: a whole declaration, since half of one would mislead."""
    deeper = int(path[:1] in (("components",), ("actions",), ("phases",)))
    deeper += 2 * (
        path[:1] in (("look",), ("text",), ("words",))
    )  # each of their parts stands alone
    return tuple(part for part in path[: 2 + deeper] if part != "[key]")


def _without(tree: Tree, paths: list[Path], collector: ErrorCollector) -> Tree:
    if not isinstance(tree, Mapping):
        return tree
    below: dict[int | str, list[Path]] = defaultdict(list)
    for path in filter(None, paths):
        below[path[0]].append(path[1:])
    kept = []
    for key, value in tree.items():
        # pydantic knows a misspelt key by the one that was meant.
        inside = below.get(key) or below.get(
            nearest(key, (str(k) for k in below if k not in tree)) or ""
        )
        if inside and (() in inside or not isinstance(value, Mapping)):
            collector.lose([key, *texts(value)])
        else:
            kept.append((key, _without(value, inside, collector) if inside else value))
    return placed(kept, tree)


def _explain(error: Any) -> Diagnostic:
    if error["type"] == "value_error":
        cause: Misshapen = error["ctx"]["error"]
        return cause.diagnostic
    missing = error["type"] == "missing"
    place: Placed = error["input"]["\0"] if missing else error["input"]
    if missing:
        hint = "; if a spec includes this file, name that spec" * (error["loc"] == ("ruleset",))
        return place.diagnostic(Code.SHAPE, f"`{error['loc'][-1]}` is missing here{hint}")
    due = "a list is" if error["type"] == "list_type" else "`name: value` pairs are"
    return place.diagnostic(Code.SHAPE, f"{due} due here{_unspaced(place)}")


def _unspaced(tree: Placed) -> str:
    return f"; {add_space(tree)}" if isinstance(tree, Text) and ":" in tree else ""
