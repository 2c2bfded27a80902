"""The kinds of value in the model, and how a mistake in a spec's shape is reported."""

from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from ruleset.diagnostics import Diagnostic, SpecError, nearest, suggestion
from ruleset.spec import names
from ruleset.spec.text import Placed, Text
from ruleset.spec.tree import QUOTE_IT, Mapping, Sequence, Tree


class Misshapen(ValueError):
    """pydantic gathers ValueErrors, so that one run reports them all."""

    def __init__(self, tree: Placed, message: str) -> None:
        self.diagnostic = tree.diagnostic("shape", message)


def _text(tree: Tree) -> Text:
    if isinstance(tree, Text):
        return tree
    if isinstance(tree, Mapping):
        raise Misshapen(tree, f"one value is due here, but YAML reads `key: value`; {QUOTE_IT}")
    hint = "a range is written `2..4`" if tree.flow else "write statements under `|`, with no `-`"
    numbers = all(isinstance(entry, Text) and entry.isdecimal() for entry in tree)
    raise Misshapen(
        tree, "one value is due here, not a list" + f"; {hint}" * (numbers or not tree.flow)
    )


def as_code(tree: Tree) -> Text:
    """YAML reads `[north, south]` as its own list; where code is due, its text is meant."""
    if isinstance(tree, Sequence) and tree.flow:
        return Text.at(tree.source.text[tree.start : tree.end], tree.source, tree.start, tree.end)
    return _text(tree)


def _name(tree: Tree) -> Text:
    text = _text(tree)
    if fault := names.name_fault(text):
        raise Misshapen(text, fault)
    return text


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


def one_of(*options: str) -> PlainValidator:
    def check(tree: Tree) -> Text:
        text = _text(tree)
        if text not in options:
            hint = suggestion(text, options, "write one of")
            raise Misshapen(text, f"`{text}` is not allowed here{hint}")
        return text

    return PlainValidator(check)


def _listed(tree: Tree) -> Tree | list[Tree]:
    return tree if isinstance(tree, Sequence) else [tree]


def _labelled(tree: Tree) -> Mapping | dict[Text, Tree]:
    if isinstance(tree, Mapping):
        return tree
    return {as_code(entry): entry for entry in (tree if isinstance(tree, Sequence) else [tree])}


Words = Annotated[Text, PlainValidator(_text)]
Code = Annotated[Text, PlainValidator(as_code)]
Name = Annotated[Text, PlainValidator(_name)]
Flag = Annotated[bool, PlainValidator(_flag)]
Count = Annotated[int, PlainValidator(_count)]
Raw = Annotated[Tree, PlainValidator(lambda tree: tree)]
Conditions = Annotated[list[Code], BeforeValidator(_listed)]
Labelled = Annotated[dict[Words, Code], BeforeValidator(_labelled)]


class Section(BaseModel):
    """A mapping with fixed keys. `shorthand` is the key that a lone value stands for."""

    model_config = ConfigDict(defer_build=True, arbitrary_types_allowed=True)
    shorthand: ClassVar[str | None] = None
    open_keys: ClassVar[str | None] = None  # the field that takes all other keys

    at: Placed = Field(validation_alias="\0")

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, tree: Tree, info: ValidationInfo) -> dict[str, Any]:
        if cls.shorthand and not isinstance(tree, Mapping):
            return {"\0": tree, cls.shorthand: tree}
        keys = [key for key in cls.model_fields if key not in ("at", cls.open_keys)]
        if not isinstance(tree, Mapping):
            raise Misshapen(
                tree, f"`key: value` pairs are due here, with the keys {', '.join(keys)}"
            )
        data: dict[str, Any] = {str(key): value for key, value in tree.items() if key in keys}
        others = {key: value for key, value in tree.items() if key not in keys}
        if cls.open_keys:
            return {**data, "\0": tree, cls.open_keys: others}
        assert info.context is not None
        for key, value in others.items():
            hint = suggestion(key, keys) or f"; the keys here are {', '.join(keys)}"
            info.context.append(key.diagnostic("unknown-key", f"`{key}` is not a key here{hint}"))
            # Taking it as the key that was meant avoids a second report, of a missing key.
            meant = nearest(key, keys)
            if meant and cls.model_fields[meant].is_required():
                data.setdefault(meant, value)
        return {**data, "\0": tree}


S = TypeVar("S", bound=Section)


def validate(model: type[S], tree: Tree) -> S:
    found: list[Diagnostic] = []
    try:
        result = model.model_validate(tree, context=found)
    except ValidationError as error:
        raise SpecError([*found, *map(_explain, error.errors())]) from None
    if found:
        raise SpecError(found)
    return result


def _explain(error: Any) -> Diagnostic:
    if error["type"] == "value_error":
        cause: Misshapen = error["ctx"]["error"]
        return cause.diagnostic
    missing = error["type"] == "missing"
    place: Placed = error["input"]["\0"] if missing else error["input"]
    if missing:
        return place.diagnostic("shape", f"`{error['loc'][-1]}` is missing here")
    due = "a list is" if error["type"] == "list_type" else "`name: value` pairs are"
    return place.diagnostic("shape", f"{due} due here")
