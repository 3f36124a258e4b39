"""The methods of a Java project and their names, after Allamanis et al. (2016)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from tree_sitter import Query, QueryCursor

from codevecs.datasets.dataset import Dataset, Files, Options, split_groups
from codevecs.languages.files import source_files
from codevecs.languages.grammars import concrete_tree, grammar
from codevecs.languages.subtokens import split_name, subtokens
from codevecs.languages.tree import MAX_CHARACTERS

_METHODS = Query(grammar("java").language, "(method_declaration name: (_) @name body: (_) @body) @method")


def named_bodies(code: str) -> Iterator[tuple[int, str, str]]:
    """The offset, name and body of each method that has a body and no `@Override`. The signature is left out."""
    source, root = concrete_tree(code, "java")
    for _, parts in QueryCursor(_METHODS).matches(root):
        (method,), (name,), (body,) = parts["method"], parts["name"], parts["body"]
        annotations = [part.child_by_field_name("name") for part in method.children[0].children]
        if any(one and one.text in (b"Override", b"java.lang.Override") for one in annotations):
            continue
        spelled = source[name.start_byte : name.end_byte].decode(errors="replace")
        if words := split_name(spelled):
            yield method.start_byte, " ".join(words), " ".join(subtokens(source, body, spelled))


def read(files: Files, options: Options) -> Dataset:
    texts = [(name, code) for name, code in source_files(files["project"]) if len(code) <= MAX_CHARACTERS]
    rows: list[tuple[str, str, str, str]] = []
    for number in np.random.default_rng(options["seed"]).permutation(len(texts)):
        if 0 < options["methods"] <= len(rows):
            break
        file, code = texts[number]
        rows += [(f"{file}:{offset}", body, name, file) for offset, name, body in named_bodies(code)]
    frame = pd.DataFrame(rows, columns=["id", "code", "label", "file"])
    frame = frame.assign(group=frame["id"], split=split_groups(frame["file"], (65, 5, 30), options["seed"]))
    return Dataset.of_programs(frame, "subtokens", {"files": frame["file"].nunique(), "methods": len(frame)})
