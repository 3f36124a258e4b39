"""Check a part of the config against workflow/schemas/, and fill in its defaults."""

import difflib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from codevecs.errors import InputError
from codevecs.study.home import HOME

Schema = Mapping[str, Any]
LOADER = yaml.CSafeLoader


@cache
def load(name: str) -> Schema:
    return yaml.load((HOME / "workflow" / "schemas" / f"{name}.schema.yaml").read_text(encoding="utf-8"), LOADER)


@cache
def kinds(registry: str) -> dict[str, Schema]:
    """The schema of each entry of `methods`, `tasks` or `readers`."""
    return {
        name: {"type": "object", "additionalProperties": False, **kind}
        for name, kind in load(registry)["kinds"].items()
    }


def require_known(name: object, known: Iterable[str], place: str) -> None:
    choices = list(known)
    if name not in choices:
        close = difflib.get_close_matches(str(name), choices, n=1)
        mend = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."
        raise InputError(f"{place}: {name!r} is unknown. {mend}")


def complete(value: Mapping[str, Any], schema: Schema, place: str) -> dict[str, Any]:
    filled = _filled(value, schema)
    errors = list(Draft202012Validator(schema).iter_errors(filled))
    # A mistyped key also makes the right one missing; the typing error is the useful message.
    unknown_keys = [error for error in errors if error.validator == "additionalProperties"]
    if errors:
        _explain(best_match(unknown_keys or errors), place)
    return filled


def _explain(error: Any, place: str) -> None:
    place = ".".join([place, *map(str, error.absolute_path)])
    if error.validator == "additionalProperties":
        for key in error.instance:
            require_known(key, error.schema["properties"], place)
    choice = error.parent or error
    if choice.validator == "oneOf":
        keys = ", ".join(option["required"][0] for option in choice.validator_value)
        raise InputError(f"{place}: give exactly one of {keys}.")
    if error.validator == "not":
        raise InputError(f"{place}: the name {error.instance!r} is reserved.")
    raise InputError(f"{place}: {error.message}.")


def _filled(value: Any, schema: Schema | bool) -> Any:
    """With defaults, and with numbers as numbers: `--config` gives nested values as text, as YAML does `1e-3`."""
    if isinstance(schema, bool):
        return value
    if isinstance(value, str) and schema.get("type") in ("integer", "number", "boolean"):
        with suppress(ValueError):
            return json.loads(value.lower())
    if isinstance(value, list):
        return [_filled(item, schema.get("items", True)) for item in value]
    if not isinstance(value, Mapping):
        return value
    properties = schema.get("properties", {})
    defaults = {key: part["default"] for key, part in properties.items() if "default" in part}
    other = schema.get("additionalProperties", True)
    return {key: _filled(part, properties.get(key, other)) for key, part in (defaults | dict(value)).items()}


def departures(settings: Mapping[str, Any], schema: Schema) -> list[str]:
    """The settings that differ from their defaults, as `epochs 5 (50)`."""
    found = []
    for key, part in schema["properties"].items():
        if "properties" in part:
            found += departures(settings[key], part)
        elif "default" in part and settings[key] != part["default"] and not part.get("varies"):
            found.append(f"{key} {settings[key]} ({part['default']})")
    return found
