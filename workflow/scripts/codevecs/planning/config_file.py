"""Read a config file, and refuse the mistakes that a YAML reader would pass over or explain badly."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from codevecs.errors import InputError

_MERGE_TAG = "tag:yaml.org,2002:merge"
_NULL_TAG = "tag:yaml.org,2002:null"


def read_config_file(path: Path, need_a_value: Collection[str] = ()) -> dict[str, Any]:
    """The mapping in a YAML or JSON file. The top-level keys in `need_a_value` may be left out, but not left empty."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"The config file {path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"The config file {path} is not UTF-8 text. Save it as UTF-8.") from error
    loader = yaml.CSafeLoader(text)
    try:
        root = loader.get_single_node()
        _check_top_level(path, root, need_a_value)
        _refuse_repeated_keys(path, root)
        return loader.construct_document(root)
    except (yaml.YAMLError, ValueError) as error:
        # Snakemake reads JSON too, and YAML lacks some of JSON's escapes.
        try:
            return dict(json.loads(text))
        except (TypeError, ValueError):
            raise InputError(_explain(path, text, error)) from error


def _check_top_level(path: Path, root: yaml.Node | None, need_a_value: Collection[str]) -> None:
    if root is None:
        raise InputError(f"{path} is empty. A config needs at least one key, such as `extends: sample`.")
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{_place(path, root)}: a config is made of `key: value` lines, and not of a list or text.")
    for key, value in root.value:
        if isinstance(key, yaml.ScalarNode) and key.value in need_a_value and value.tag == _NULL_TAG:
            raise InputError(f"{_place(path, key)}: `{key.value}` has no value. Give it one, or remove the line.")


def _refuse_repeated_keys(path: Path, root: yaml.Node) -> None:
    """A YAML reader keeps only the last of them. A key may still override one that `<<` has merged in."""
    waiting = [root]
    visited = set()  # An alias leads to a node a second time.
    while waiting:
        node = waiting.pop()
        if node in visited:
            continue
        visited.add(node)
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.MappingNode):
            first_lines: dict[str, int] = {}
            for key, value in node.value:
                waiting.append(value)
                if not isinstance(key, yaml.ScalarNode) or key.tag == _MERGE_TAG:
                    continue
                if key.value in first_lines:
                    raise InputError(
                        f"{_place(path, key)}: `{key.value}` is already given at line {first_lines[key.value]}. "
                        "Join the two, or remove one."
                    )
                first_lines[key.value] = key.start_mark.line + 1


def _place(path: Path, node: yaml.Node) -> str:
    return f"{path}, line {node.start_mark.line + 1}"


def _explain(path: Path, text: str, error: Exception) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return f"{path} is not valid YAML: {str(error).splitlines()[0]}."
    line = error.problem_mark.line
    place = f"{path}, line {line + 1}"
    if any("\t" in one.removesuffix(one.lstrip()) for one in text.splitlines()[line : line + 1]):
        return f"{place}: it is indented with a tab, which YAML does not allow. Use spaces."
    return f"{place}: it is not valid YAML: {', '.join(filter(None, (error.context, error.problem)))}."
