"""A named corpus: subtokens of code, or words of English, cut to the size of the others."""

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
    encoding: str

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        from codevecs.languages.corpora import documents, write_corpus
        from codevecs.languages.files import Problem

        projects = [project.path for project in self.projects]
        fill = [source.path for source in self.fill]
        skipped: list[Problem] = []
        texts = documents(self.language, projects, fill, self.without, self.encoding, skipped)
        try:
            tokens = write_corpus(texts, self.size, out / TEXT)
        finally:
            # If the corpus is empty, this tells why.
            for problem in skipped:
                print(f"{problem.file}: {problem.reason}")
        return {"language": self.language, "tokens": tokens, "skipped": [problem._asdict() for problem in skipped]}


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
