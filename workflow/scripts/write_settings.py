"""Write docs/settings.md and workflow/schemas/ from the settings' classes. `make settings` runs it."""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic.json_schema import models_json_schema

from codevecs.config.registry import Registry
from codevecs.config.settings import Mark, Settings, marks_of, written
from codevecs.config.study import (
    DatasetEntry,
    EmbeddingEntry,
    NamedCorpus,
    ProtocolEntry,
    Resources,
    Variant,
)
from codevecs.datasets.reader import READERS
from codevecs.embeddings.method import METHODS
from codevecs.io.home import HOME
from codevecs.io.sources import SourceConfig
from codevecs.planning.config import StudyConfig
from codevecs.protocols.protocol import PROTOCOLS
from codevecs.tasks.task import TASKS

_GENERATED = "`make settings` generates this file from the classes that declare the settings."
_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_REGISTRIES: list[Registry] = [METHODS, READERS, TASKS, PROTOCOLS]
_ENTRIES: dict[str, type[Settings]] = {
    "sources": SourceConfig,
    "embeddings": EmbeddingEntry,
    "datasets": DatasetEntry,
    "variants": Variant,
    "protocols": ProtocolEntry,
    "corpora": NamedCorpus,
    "resources": Resources,
}
_INPUTS = {Mark.SOURCE: "source", Mark.PROJECT: "source", Mark.EMBEDDING: "embedding", Mark.MODEL: "model"}
_TYPES = {"integer": "integer", "number": "number", "string": "text", "boolean": "true or false", "object": "mapping"}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def _registry_schema(registry: Registry) -> dict[str, Any]:
    components = registry.built_in()
    references, definitions = models_json_schema([(component, "validation") for component in components.values()])
    return {"kinds": {name: references[one, "validation"] for name, one in components.items()}, **definitions}


def _schema_file(schema: dict[str, Any]) -> str:
    return f"# {_GENERATED}\n" + yaml.safe_dump({"$schema": _DIALECT, **schema}, sort_keys=False, width=120)


def _type(schema: dict[str, Any]) -> str:
    """A JSON schema's type, in words."""
    if "anyOf" in schema:
        return " or ".join(_type(option) for option in schema["anyOf"] if option.get("type") != "null")
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if schema.get("type") == "array":
        return f"list of {_type(schema['items'])}" if "items" in schema else "list"
    bounds = [f"{sign} {written(schema[key])}" for key, sign in _BOUNDS.items() if key in schema]
    return " ".join([_TYPES[schema.get("type", "object")], ", ".join(bounds)]).strip()


def _rows(settings: type[Settings], prefix: str = "", defaults: Settings | None = None) -> Iterator[str]:
    """A table row for each setting. A nested group's are named as `encoding.min_count`."""
    properties = settings.model_json_schema()["properties"]
    for name, field in settings.model_fields.items():
        default = getattr(defaults, name) if defaults else field.default
        if inspect.isclass(field.annotation) and issubclass(field.annotation, Settings):
            yield from _rows(field.annotation, f"{prefix}{name}.", None if field.is_required() else default)
            continue
        inputs = [_INPUTS[mark] for mark in marks_of(settings, name) if mark in _INPUTS]
        if field.is_required():
            shown = "required"
        elif default is None or default == {}:
            shown = ""
        else:
            shown = f"`{written(default) if isinstance(default, str | float) else json.dumps(default)}`"
        meaning = " ".join((field.description or "").split()).replace("|", "\\|")
        yield f"| `{prefix}{name}` | {inputs[0] if inputs else _type(properties[name])} | {shown} | {meaning} |"


def _section(heading: str, settings: type[Settings]) -> str:
    rows = list(_rows(settings))
    table = ["", "| Setting | Type | Default | Meaning |", "|---|---|---|---|", *rows] if rows else []
    return "\n".join([heading, "", inspect.cleandoc(settings.__doc__ or ""), *table])


def _page() -> str:
    sections = [
        f"# Settings\n\n{_GENERATED}\nA setting of the type `source` takes a source's name, a path within a source, "
        "or a local path.\n[The config's page](../config/README.md) says how one config builds on another.",
        _section("## A study", StudyConfig),
        *(_section(f"### An entry of `{key}`", entry) for key, entry in _ENTRIES.items()),
    ]
    for registry in _REGISTRIES:
        sections.append(f"## {registry.kind.capitalize()}")
        sections += [_section(f"### `{name}`", component) for name, component in registry.built_in().items()]
    return "\n\n".join(sections) + "\n"


def generated_files() -> dict[Path, str]:
    schemas = {"config": StudyConfig.model_json_schema()}
    schemas |= {registry.kind: _registry_schema(registry) for registry in _REGISTRIES}
    files = {HOME / "workflow/schemas" / f"{name}.schema.yaml": _schema_file(one) for name, one in schemas.items()}
    return files | {HOME / "docs/settings.md": _page()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
