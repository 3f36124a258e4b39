"""The jobs of a study: which exist, what each reads, and the slice of the config that each depends on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from codevecs.study import schema
from codevecs.study.config import Row, Study, local_path, project_name, references
from codevecs.study.fingerprint import code_hash, digest, folder_hash

CONTROL = "control_"


@dataclass(frozen=True)
class Job:
    inputs: dict[str, str | list[str]] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Cell:
    row: Row
    embedding: str
    seed: int


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.results = f"results/{study.name}"
        held_out = [
            project
            for column in study.columns.values()
            for project in references(column.settings, schema.kinds("methods")[column.method], "project").values()
        ]
        self._projects = {project_name(project): project for project in [*study.corpus["projects"], *held_out]}

    def cells(self) -> list[Cell]:
        """All that the study runs: embeddings and controls, under every variant, less what it skips."""
        study = self.study
        return [
            Cell(row, name, seed)
            for row in study.rows.values()
            for name in [*row.embeddings, *self._controls(row)]
            for seed in study.seeds
            if not {name, row.dataset, row.folder} & set(study.skip)
        ]

    def _controls(self, row: Row) -> list[str]:
        names = [name for name, tasks in self.study.controls.items() if row.task in tasks and not row.variant]
        return [CONTROL + name for name in names if name != "metrics" or row.reader == "promise"]

    def cell_file(self, cell: Cell, suffix: str = "json") -> str:
        return f"{self.results}/cells/{cell.row.folder}/{cell.embedding}/seed{cell.seed}.{suffix}"

    def embedding_file(self, name: str, suffix: str) -> str:
        return f"{self.results}/embeddings/{name}.{suffix}"

    def stored_embeddings(self) -> list[str]:
        columns = self.study.columns
        return [name for name in columns if columns[name].method != "random" and name not in self.study.skip]

    def _sources(self, wanted: dict[str, str]) -> Job:
        """Params give each path. A download is also an input; a local path is watched through its hash."""
        roots, paths, local = set(), {}, {}
        for key, reference in wanted.items():
            if path := local_path(self.study, reference):
                paths[key], local[key] = str(path), folder_hash(path)
            else:
                name, _, inner = reference.partition("/")
                # Studies share a download only if they pin the same thing.
                root = f"resources/{name}-{digest(self.study.sources[name])}"
                roots.add(root)
                paths[key] = str(Path(root, inner))
        return Job({"sources": sorted(roots)}, {"files": paths, "local": local})

    def source(self, name: str) -> Job:
        source = self.study.sources[name]
        return Job(params={"source": source, "code": code_hash("sample.generate") if "generated" in source else ""})

    def _project_folder(self, reference: str) -> str:
        return f"{self.results}/corpus/projects/{project_name(reference)}"

    def extraction(self, project: str) -> Job:
        job = self._sources({"project": self._projects[project]})
        limits = {key: value for key, value in self.study.corpus.items() if key != "projects"}
        return Job(job.inputs, job.params | {"limits": limits, "code": code_hash("syntax.extract")})

    def corpus(self) -> list[str]:
        return [self._project_folder(project) for project in self.study.corpus["projects"]]

    def embedding(self, name: str) -> Job:
        column = self.study.columns[name]
        kind = schema.kinds("methods")[column.method]
        job = self._sources(references(column.settings, kind, "source"))
        inputs = dict(job.inputs)
        if kind.get("reads") == "text":
            inputs["text"] = f"{self.results}/corpus/tokens.txt"
        if kind.get("reads") == "triples":
            inputs["projects"] = self.corpus()
        for key, project in references(column.settings, kind, "project").items():
            inputs[key] = self._project_folder(project)
        for key, other in references(column.settings, kind, "embedding").items():
            inputs[key] = self.embedding_file(other, "bin")
        if "model" in column.settings and Path(column.settings["model"]).is_dir():
            job.params["local"]["model"] = folder_hash(Path(column.settings["model"]))
        code = code_hash("embeddings.base", f"embeddings.{column.method}")
        return Job(inputs, job.params | {"method": column.method, "settings": column.settings, "code": code})

    def _examples_folder(self, row: Row) -> str:
        return f"{self.results}/datasets/{row.dataset if self.study.shares_examples(row) else row.folder}"

    def _encoding_folder(self, row: Row) -> str:
        same = self.study.shares_examples(row) and "encoding" not in self.study.changes(row)
        return f"{self.results}/datasets/{row.dataset if same else row.folder}"

    def examples_files(self, row: Row) -> dict[str, str | list[str]]:
        return {name: f"{self._examples_folder(row)}/{name}.parquet" for name in ("programs", "examples")}

    def dataset(self, folder: str) -> Job:
        row = self.study.rows[folder]
        job = self._sources(references(row.options, schema.kinds("readers")[row.reader], "source"))
        code = code_hash("datasets.read", f"datasets.readers.{row.reader}")
        return Job(job.inputs, job.params | {"reader": row.reader, "options": row.options, "code": code})

    def encoding(self, folder: str) -> Job:
        row = self.study.rows[folder]
        view = schema.kinds("tasks")[row.task]["view"]
        code = code_hash("datasets.encode", f"datasets.views.{view}")
        return Job(self.examples_files(row), {"view": view, "settings": row.settings["encoding"], "code": code})

    def cell(self, folder: str, embedding: str) -> Job:
        row = self.study.rows[folder]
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
        return Job(
            inputs, params | {"module": module, "settings": row.settings, "code": code_hash("tasks.cell", module)}
        )
