"""What a method is given, what it returns, and how that is stored."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from codevecs.errors import InputError
from codevecs.study.fingerprint import content_hash
from codevecs.study.machine import Machine
from codevecs.study.records import write_record
from codevecs.vectors.store import write_vectors

Settings = Mapping[str, Any]
MIN_TOKENS = 1000


@dataclass(frozen=True)
class Inputs:
    files: Mapping[str, Path]  # `text`, and each setting that names a source, a project or an embedding
    projects: list[Path] = field(default_factory=list)
    machine: Machine = field(default_factory=Machine)


@dataclass(frozen=True)
class Embedding:
    keys: list[str]
    vectors: np.ndarray
    facts: dict[str, Any] = field(default_factory=dict)
    save_subwords: Callable[[Path], object] | None = None


def require_corpus(size: int, unit: str) -> None:
    if size < MIN_TOKENS:
        raise InputError(f"The corpus has {size} {unit}. Training an embedding takes at least {MIN_TOKENS}.")


def token_counts(text: Path, min_count: int) -> Counter[str]:
    """Of every token, whatever its count; `min_count` only has to leave something to train."""
    counts: Counter[str] = Counter()
    with text.open(encoding="utf-8") as lines:
        for line in lines:
            counts.update(line.split())
    require_corpus(sum(count for count in counts.values() if count >= min_count), f"tokens seen {min_count}+ times")
    return counts


def make_embedding(method: str, inputs: Inputs, settings: Settings, out: Mapping[str, Path], code: str) -> None:
    began = time.perf_counter()
    hashes = {key: content_hash([path]) for key, path in sorted(inputs.files.items())}
    hashes |= {"projects": content_hash(inputs.projects)} if inputs.projects else {}
    inputs = replace(
        inputs, machine=inputs.machine.computing(method, settings, code, hashes, inputs.machine.deterministic)
    )
    embedding: Embedding = import_module(f"codevecs.embeddings.{method}").build(inputs, settings)
    write_vectors(out["vectors"], embedding.keys, embedding.vectors)
    out["subwords"].mkdir(exist_ok=True)
    if embedding.save_subwords:
        embedding.save_subwords(out["subwords"])
    count, dim = embedding.vectors.shape
    record = {"method": method, "settings": settings, "code": code, "inputs": hashes, "vocabulary": count, "dim": dim}
    write_record(out["record"], record | embedding.facts | {"seconds": time.perf_counter() - began})
    inputs.machine.checkpoint.discard()
