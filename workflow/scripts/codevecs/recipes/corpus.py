"""The corpus of Java projects: each project's tokens and triples, and the text of them all."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from codevecs.languages.limits import Limits
from codevecs.results.recipe import Input, Recipe
from codevecs.runtime.machine import Machine

PROJECT = "project"
TOKENS = "tokens.txt"


@dataclass(frozen=True)
class ExtractProject(Recipe):
    kind = "projects"

    source: Input
    limits: dict[str, int]
    encoding: str

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        from codevecs.languages.extract import extract

        summary = extract(self.source.path, out / PROJECT, Limits(**self.limits), machine.threads, self.encoding)
        print(summary)
        return {"limits": self.limits, "counts": asdict(summary)}


@dataclass(frozen=True)
class JoinTokens(Recipe):
    kind = "corpora"

    projects: list[Input]

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        with (out / TOKENS).open("wb") as joined:
            for project in self.projects:
                with (project.path / TOKENS).open("rb") as tokens:
                    shutil.copyfileobj(tokens, joined)
        return {}
