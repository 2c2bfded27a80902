"""The JSON Schema of a spec, for editors. It knows the keys; only `validate` reads the code."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from ruleset.spec import model
from ruleset.spec.model import cases, goals, look, translations, words
from ruleset.spec.model.fields import Section

Schema = dict[str, Any]

SCALAR = {"type": ["string", "number", "boolean"]}
NULL = {"type": "null"}  # in a variant it removes any key


def json_schema() -> Schema:
    late: dict[str, type[Section]] = {"tests": cases.Tests, "goals": goals.Goals}
    late |= {"look": look.Looks, "text": translations.Translations, "words": words.AllWords}
    tops: list[type[Section]] = [model.Spec, *late.values()]
    _, both = models_json_schema([(top, "validation") for top in tops])
    parts: dict[str, Schema] = both["$defs"]
    for name, top in late.items():
        parts["Spec"]["properties"][name] = parts.pop(top.__name__)["properties"][name]
    parts["Items"]["properties"]["list"]["anyOf"].append({"type": "string"})
    needed = [key for key in parts["Spec"]["required"] if key != "\0"]
    modules = model, cases, goals, look, translations, words
    sections = {name: value for module in modules for name, value in vars(module).items()}
    parts = {name: _section(part, sections[name]) for name, part in parts.items()}
    about = "What people see the item called. It can be any text, and gives the `id` if none is."
    parts["Entry"]["properties"]["name"] = {"description": about}
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": "A Ruleset game",
        **parts.pop("Spec"),
        "if": {"required": ["extends"]},
        "else": {"required": needed},
        "$defs": parts,
    }


def _section(schema: Schema, section: type[model.Spec]) -> Schema:
    """Returns a section's schema. No key is required, since a variant gives only its changes."""
    keys = {name: _key(value) for name, value in schema["properties"].items() if name != "\0"}
    others: Schema | bool = False
    if section.open_keys:
        others = {"description": keys.pop(section.open_keys)["description"]}
    types: str | list[str] = "object"
    if section.shorthand:
        takes_a_list = section.model_fields[section.shorthand].default == []
        types = ["object", *SCALAR["type"], *["array"] * takes_a_list]
    return {"type": types, "properties": keys, "additionalProperties": others}


def _key(schema: Schema) -> Schema:
    about = schema.pop("description")
    forms = schema.get("anyOf") or [
        {k: v for k, v in schema.items() if k not in ("title", "default")}
    ]
    for form in forms:
        form.pop("propertyNames", None)
        if isinstance(form.get("additionalProperties"), dict):
            form["additionalProperties"] = {"anyOf": [form["additionalProperties"], NULL]}
    return {"description": about, "anyOf": [*(form for form in forms if form != NULL), NULL]}
