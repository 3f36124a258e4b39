"""Extract one shard, which is a batch of a project's files, and write its Parquet files."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.languages.files import Problem, SourceFile, corpus_lines
from codevecs.languages.limits import Limits
from codevecs.languages.members import Method, methods
from codevecs.languages.tree import Tree, parse
from codevecs.languages.triples import Link, ParsedFile, link_triples, path_triples

# A row for each method, in the order of the shard's path triples. `paths` is the number of those that are its own.
# A method is `regular` if it has a body and is not a constructor.
METHODS_SCHEMA = pa.schema(
    [("file", pa.string()), ("name", pa.string()), ("regular", pa.bool_()), ("paths", pa.int64())]
)


@dataclass(frozen=True)
class Shard:
    """What a shard adds to its project, besides the files that it writes."""

    files: int
    tokens: int
    triples: int  # Only its path triples.
    lines: list[str]  # Its part of tokens.txt.
    method_names: set[str]  # Of the methods that it declares, without constructors.
    problems: list[Problem]


def extract_shard(number: int, files: list[SourceFile], folder: Path, limits: Limits) -> Shard:
    """Write a shard's path triples and its list of methods. Its calls and references are left for `write_links`."""
    # A file's name need not be valid UTF-8, but Parquet needs it to be.
    names = [file.name.encode(errors="replace").decode() for file in files]
    trees = [parse(file.text) for file in files]
    parsed = [ParsedFile(tree, methods(tree)) for tree in trees]
    declared = [method for file in parsed for method in file.methods]

    triples, path_counts = path_triples(parsed, limits)
    pq.write_table(triples, folder / "triples" / f"paths-{number:05}.parquet", write_statistics=False)
    pq.write_table(_method_table(names, parsed, path_counts), folder / "methods" / f"paths-{number:05}.parquet")
    _save_pending_links(declared, _pending_links(folder, number))

    texts = [tree.tokens() for tree in trees]
    return Shard(
        files=len(files),
        tokens=sum(len(text) for text in texts),
        triples=len(triples),
        lines=[line for text in texts for line in corpus_lines(text)],
        method_names={method.name for method in declared if not method.is_constructor},
        problems=[_problem(file, tree) for file, tree in zip(files, trees, strict=True) if tree.problem],
    )


def write_links(number: int, folder: Path, project_methods: set[str]) -> int:
    """Write a shard's call and reference triples, and return their number.

    Only calls of the project's own methods are kept, so this has to wait until every shard has been extracted.
    """
    pending = _pending_links(folder, number)
    saved = json.loads(pending.read_text())
    calls = [Link(method, callee) for method, callee in saved["calls"] if callee in project_methods]
    references = [Link(method, field) for method, field in saved["references"]]
    triples = pa.concat_tables([link_triples("call", calls), link_triples("reference", references)])
    pq.write_table(triples, folder / "triples" / f"links-{number:05}.parquet")
    pending.unlink()
    return len(triples)


def _problem(file: SourceFile, tree: Tree) -> Problem:
    # A byte that could not be decoded may have been half of a character whose other half now reads as code.
    hint = "; some bytes could not be decoded, so check `encoding`" if "\ufffd" in file.text else ""
    return Problem(file.name, f"{tree.problem}{hint}")


def _method_table(names: list[str], files: list[ParsedFile], path_counts: np.ndarray) -> pa.Table:
    columns = {
        "file": [name for name, file in zip(names, files, strict=True) for _ in file.methods],
        "name": [method.name for file in files for method in file.methods],
        "regular": [method.has_body and not method.is_constructor for file in files for method in file.methods],
        "paths": path_counts,
    }
    return pa.table(columns, METHODS_SCHEMA)


def _pending_links(folder: Path, number: int) -> Path:
    """Links wait on disk, so that memory does not grow with the size of the project."""
    return folder / f"links-{number:05}.json"


def _save_pending_links(declared: list[Method], path: Path) -> None:
    calls = [(method.name, callee) for method in declared for callee in method.callees]
    references = [(method.name, field) for method in declared for field in method.fields]
    path.write_text(json.dumps({"calls": calls, "references": references}))
