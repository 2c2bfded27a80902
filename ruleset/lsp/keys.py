"""Looks up the keys and the fixed values that the JSON Schema allows at a place in a spec."""

from collections.abc import Iterator
from functools import cache

from ruleset.lsp.analysis import KeyPath
from ruleset.spec.model.schema import Schema, json_schema

_schema = cache(json_schema)


def _forms(schema: Schema) -> Iterator[Schema]:
    if "$ref" in schema:
        yield from _forms(_schema()["$defs"][schema["$ref"].rpartition("/")[2]])
    for form in schema.get("anyOf", ()):
        yield from _forms(form)
    yield schema


def _forms_at(path: KeyPath) -> list[Schema]:
    forms = [_schema()]
    for step in path:
        inner = (
            form.get("items")
            if isinstance(step, int)
            else form.get("properties", {}).get(step, form.get("additionalProperties"))
            for form in forms
        )
        forms = [form for one in inner if isinstance(one, dict) for form in _forms(one)]
    return forms


def keys_at(path: KeyPath) -> dict[str, str]:
    """Returns the keys of the mapping at a path, each with its description."""
    keys = (pair for form in _forms_at(path) for pair in form.get("properties", {}).items())
    return {key: schema.get("description", "") for key, schema in keys}


def values_at(path: KeyPath) -> list[str]:
    values = [value for form in _forms_at(path) for value in form.get("enum", ())]
    return (
        ["true", "false"] if any(v is True for v in values) else [*dict.fromkeys(map(str, values))]
    )
