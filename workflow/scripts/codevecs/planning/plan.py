"""The jobs of a study: which exist, what each reads, and the slice of the config that each depends on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from codevecs.study import schema
from codevecs.results.hashes import code_hash, digest
from codevecs.planning.sources import Locations
from codevecs.planning.study import Job, Row, Study, project_name, references

CONTROL = "control_"


@dataclass(frozen=True)
class Cell:
    row: Row
    embedding: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.row.folder}/{self.embedding}"


def _after(jobs: Iterable[Job]) -> str:
    """Stands for the settings of earlier jobs. Snakemake forgets a change to a job once that job has failed."""
    return digest([job.params for job in jobs])


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.results = f"results/{study.name}"
        self._projects = {project_name(project): project for project in self._extracted(study.columns)}
        self.locations = Locations(study)
        # Snakemake asks several times for each of thousands of cells.
        self.cell, self.embedding, self.dataset = cache(self._cell), cache(self._embedding), cache(self._dataset)

    def _extracted(self, embeddings: Iterable[str]) -> list[str]:
        found = list(self.study.corpus["projects"])
        for column in (self.study.columns[name] for name in embeddings):
            found += self.study.java_projects(column.corpus)
            found += references(column.settings, schema.kinds("methods")[column.method], "project").values()
        return found

    @cached_property
    def _grid(self) -> list[Cell]:
        study = self.study
        return [
            Cell(row, name, seed)
            for row in study.rows.values()
            for name in [*row.embeddings, *self._controls(row)]
            for seed in study.seeds
            if not {name, row.dataset, row.folder} & set(study.skip)
        ]

    @cached_property
    def gaps(self) -> dict[str, None]:
        """In a partial run, each `dataset/embedding` that lacks a seed, or whose cells outlived one of their inputs."""

        def is_there(cell: Cell) -> bool:
            inputs = self.cell(cell.row.folder, cell.embedding).inputs.values()
            return all(Path(path).exists() for path in (self.cell_file(cell), *inputs) if isinstance(path, str))

        return dict.fromkeys(cell.name for cell in self._grid if self.study.partial and not is_there(cell))

    def cells(self) -> list[Cell]:
        """All that the study runs: embeddings and controls, under every variant, less what it skips."""
        return [cell for cell in self._grid if cell.name not in self.gaps]

    def _controls(self, row: Row) -> list[str]:
        names = [name for name, tasks in self.study.controls.items() if row.task in tasks and not row.variant]
        return [CONTROL + name for name in names if name != "metrics" or row.reader == "promise"]

    def cell_file(self, cell: Cell, suffix: str = "json") -> str:
        return f"{self.results}/cells/{cell.row.folder}/{cell.embedding}/seed{cell.seed}.{suffix}"

    def embedding_file(self, name: str, suffix: str) -> str:
        return f"{self.results}/embeddings/{name}.{suffix}"

    def stored_embeddings(self) -> list[str]:
        columns = self.study.columns
        names = [name for name in columns if columns[name].method != "random" and name not in self.study.skip]
        return [name for name in names if not self.study.partial or Path(self.embedding_file(name, "json")).exists()]

    def downloads(self) -> list[str]:
        """All that the study's jobs read."""
        jobs = [self.dataset(folder) for folder in {cell.row.folder for cell in self._grid}]
        jobs += [*map(self.embedding, self.stored_embeddings()), *map(self.corpus_text, self.study.corpora)]
        jobs += [self.extraction(project_name(project)) for project in self._extracted(self.stored_embeddings())]
        return sorted({root for job in jobs for root in job.inputs["sources"]})

    def _project_folder(self, reference: str) -> str:
        return f"{self.results}/corpus/projects/{project_name(reference)}"

    def extraction(self, project: str) -> Job:
        job = self.locations.reading({"project": self._projects[project]})
        limits = {key: value for key, value in self.study.corpus.items() if key != "projects"}
        return Job(job.inputs, job.params | {"limits": limits, "code": code_hash("syntax.extract")})

    def corpus(self, name: str = "") -> list[str]:
        return [self._project_folder(project) for project in self.study.java_projects(name)]

    def _text(self, corpus: str) -> str:
        return f"{self.results}/corpora/{corpus}/tokens.txt" if corpus else f"{self.results}/corpus/tokens.txt"

    def corpus_text(self, name: str) -> Job:
        corpus = self.study.corpora[name]
        job = self.locations.reading({reference: reference for reference in (*corpus["projects"], *corpus["fill"])})
        return Job(
            job.inputs, job.params | corpus | {"size": self.study.corpus_size, "code": code_hash("syntax.corpora")}
        )

    def corpus_sizes(self) -> list[str]:
        """The record of each corpus that a column reads. All are cut to the smallest."""
        names = [name for name in self.study.columns if name not in self.study.skip]
        used = {corpus for name in names for corpus in self.study.trained_on(name)}
        return [f"{self.results}/corpora/{name}/whole.json" for name in self.study.corpora if name in used]

    def text_params(self, corpus: str = "") -> str:
        """Stands for all that went into a corpus's text, and into its trees."""
        jobs = [self.extraction(project_name(project)) for project in self.study.java_projects(corpus)]
        return _after([*jobs, self.corpus_text(corpus)] if corpus else jobs)

    def _embedding(self, name: str) -> Job:
        column = self.study.columns[name]
        kind = schema.kinds("methods")[column.method]
        job = self.locations.reading(references(column.settings, kind, "source"), column.settings.get("model"))
        inputs, others = dict(job.inputs), references(column.settings, kind, "embedding")
        if kind.get("reads") == "text":
            inputs["text"] = self._text(column.corpus)
        if kind.get("reads") == "triples":
            inputs["projects"] = self.corpus(column.corpus)
        for key, project in references(column.settings, kind, "project").items():
            inputs[key] = self._project_folder(project)
        inputs |= {key: self.embedding_file(other, "bin") for key, other in others.items()}
        params = {
            "method": column.method,
            "settings": column.settings,
            "after": _after(map(self.embedding, others.values())),
        }
        if "reads" in kind:
            params |= {"corpus": self.text_params(column.corpus), "deterministic": self.study.machine["deterministic"]}
        return Job(inputs, job.params | params | {"code": code_hash("embeddings.base", f"embeddings.{column.method}")})

    def threads(self, job: str) -> int:
        """Threads update an embedding without locks, so only one gives the same result twice."""
        return 1 if job == "embedding" and self.study.machine["deterministic"] else self.study.threads[job]

    def _examples_folder(self, row: Row) -> str:
        return f"{self.results}/datasets/{row.dataset if self.study.shares_examples(row) else row.folder}"

    def _encoding_folder(self, row: Row) -> str:
        same = self.study.shares_examples(row) and "encoding" not in self.study.changes(row)
        return f"{self.results}/datasets/{row.dataset if same else row.folder}"

    def examples_files(self, row: Row) -> dict[str, str | list[str]]:
        return {name: f"{self._examples_folder(row)}/{name}.parquet" for name in ("programs", "examples")}

    def _dataset(self, folder: str) -> Job:
        row = self.study.rows[folder]
        job = self.locations.reading(references(row.options, schema.kinds("readers")[row.reader], "source"))
        code = code_hash("datasets.read", f"datasets.readers.{row.reader}")
        return Job(job.inputs, job.params | {"reader": row.reader, "options": row.options, "code": code})

    def encoding(self, folder: str) -> Job:
        row = self.study.rows[folder]
        view = schema.kinds("tasks")[row.task]["view"]
        code = code_hash("datasets.encode", f"datasets.views.{view}")
        return Job(self.examples_files(row), {"view": view, "settings": row.settings["encoding"], "code": code})

    def _cell(self, folder: str, embedding: str) -> Job:
        row = self.study.rows[folder]
        stored = [embedding] * (embedding in self.study.columns and self.study.columns[embedding].method != "random")
        inputs = {
            "examples": self.examples_files(row)["examples"],
            "arrays": f"{self._encoding_folder(row)}/arrays.npz",
            "vocabulary": f"{self._encoding_folder(row)}/vocabulary.parquet",
        }
        params: dict[str, Any] = {
            "task": row.task,
            "dataset": row.dataset,
            "variant": row.variant,
            "metric": row.metric,
            "after": _after([self.dataset(folder), self.encoding(folder), *map(self.embedding, stored)]),
        }
        if embedding.startswith(CONTROL):
            module = f"controls.{embedding.removeprefix(CONTROL)}"
            inputs |= self.examples_files(row)
            return Job(inputs, params | {"module": module, "settings": {}, "code": code_hash("tasks.cell", module)})
        module, column = f"tasks.{row.task}", self.study.columns[embedding]
        if column.method == "random":
            params["dim"] = column.settings["dim"]
        else:
            inputs["vectors"] = self.embedding_file(embedding, "bin")
            inputs["subwords"] = self.embedding_file(embedding, "subwords")
            if self.study.is_naming and (texts := self._java_read_by(embedding)):
                inputs["corpus"] = texts
        params |= {"module": module, "settings": row.settings, "deterministic": self.study.machine["deterministic"]}
        return Job(inputs, params | {"code": code_hash("tasks.cell", module)})

    def _java_read_by(self, embedding: str) -> list[str]:
        return [
            self._text(corpus)
            for corpus in dict.fromkeys(self.study.trained_on(embedding))
            if self.study.java_projects(corpus)
        ]
