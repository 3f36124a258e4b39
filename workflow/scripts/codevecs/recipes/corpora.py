"""A named corpus: subtokens of C, Java or Python, or words of English, cut to the size of the others."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codevecs.results.recipe import Input, Recipe
from codevecs.results.store import StoredFile
from codevecs.runtime.machine import Machine

TEXT = "text.txt"


@dataclass(frozen=True)
class TokeniseCorpus(Recipe):
    kind = "corpora"

    language: str
    projects: list[Input]
    fill: list[Input]
    without: list[str]
    size: int

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        from codevecs.languages.corpora import documents, write_corpus

        projects = [project.path for project in self.projects]
        fill = [source.path for source in self.fill]
        tokens = write_corpus(documents(self.language, projects, fill, self.without), self.size, out / TEXT)
        return {"language": self.language, "tokens": tokens}


@dataclass(frozen=True)
class CutCorpus(Recipe):
    """Cut a corpus to the smallest of those that are compared, so that language is not confounded with size."""

    kind = "corpora"

    text: Input
    compared: list[StoredFile]

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        from codevecs.languages.corpora import documents, write_corpus

        size = min(corpus.result.record()["tokens"] for corpus in self.compared)
        return {"tokens": write_corpus(documents("text", [self.text.path]), size, out / TEXT)}
