"""The results that a study needs: the recipe of each, and where the study's folder shows it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from codevecs.config.settings import Mark
from codevecs.config.study import NamedCorpus
from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.methods.random import Random
from codevecs.planning.config import Corpus
from codevecs.planning.runs import Cell, RunId
from codevecs.planning.sources import Sources, folder_name
from codevecs.planning.study import Column, Row, Study
from codevecs.recipes.corpora import TEXT, CutCorpus, TokeniseCorpus
from codevecs.recipes.corpus import PROJECT, TOKENS, ExtractProject, JoinTokens
from codevecs.recipes.dataset import (
    ARRAYS,
    EXAMPLES,
    LEFT_OUT,
    PROBLEMS,
    PROGRAMS,
    VOCABULARY,
    EncodeDataset,
    ReadDataset,
)
from codevecs.recipes.embedding import SUBWORDS, VECTORS, MakeEmbedding
from codevecs.recipes.encoder import OUTPUTS, EncodeTexts
from codevecs.recipes.evidence import TABLE, FindNeighbours, MeasureLeakage
from codevecs.recipes.frozen import FrozenEncoder, FrozenRandom, FrozenTable, FrozenTfIdf
from codevecs.recipes.run import PREDICTIONS, ControlRun, RandomRun, Run, TableRun
from codevecs.recipes.sources import LocalFile
from codevecs.results.manifest import BASELINE, baseline_for
from codevecs.results.recipe import Configured, Input, Recipe
from codevecs.results.store import Result
from codevecs.results.workspace import Workspace


class _RowParts(NamedTuple):
    """What the thousands of runs of a study share row by row. The first two are fields of their recipes."""

    of_any_run: dict[str, Any]
    of_the_model: dict[str, Any]
    task_settings: dict[str, Any]


class Plan:
    """Each method plans one result, and those that it is made from, the first time that it is asked for."""

    def __init__(self, study: Study, workspace: Workspace) -> None:
        self.study = study
        self.workspace = workspace
        # All results planned so far, by name. Each comes after those that it is made from.
        self.results: dict[str, Result] = {}
        self.cell_of: dict[Result, Cell] = {}
        self._runs: dict[str, list[Result]] = {}
        self._row_parts: dict[str, _RowParts] = {}
        self._config = study.config
        self._sources = Sources(study, workspace)

    def _planned(self, name: str, files: dict[str, str], recipe: Callable[[], Recipe], **labels: Any) -> Result:
        if name not in self.results:
            result = Result(self.workspace, self.study.name, name, recipe(), files, labels)
            self.results[name] = result
        return self.results[name]

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """Every embedding and control on every row, less what the study skips."""
        cells = [Cell(row, name) for row in self.study.rows.values() for name in _cell_names(row)]
        skipped = set(self._config.skip)
        cells = [cell for cell in cells if cell.column not in skipped or cell.is_verdicts_baseline]
        return {cell.name: cell for cell in cells if not skipped & {cell.row.dataset, cell.row.name}}

    @property
    def stored_columns(self) -> list[Column]:
        """The columns that have a table to train or import."""
        columns = self.study.columns.values()
        return [column for column in columns if column.has_table and column.name not in self._config.skip]

    def project(self, reference: str) -> Result:
        name = f"corpus/projects/{folder_name(reference)}"
        corpus = self._config.corpus
        limits = corpus.model_dump(exclude={"projects", "encoding"})
        # A project is extracted once, in the encoding of the first corpus that lists it.
        corpora: list[Corpus | NamedCorpus] = [corpus, *self._config.corpora.values()]
        encoding = next((one.encoding for one in corpora if reference in one.projects), corpus.encoding)
        return self._planned(
            name,
            {PROJECT: name},
            lambda: ExtractProject(self._sources.file(reference), limits, encoding),
            project=reference,
        )

    def _projects(self, corpus: str | None) -> list[Input]:
        return [self.project(reference).file(PROJECT) for reference in self.study.java_projects(corpus)]

    def text(self, corpus: str | None = None) -> Input:
        """The tokens of one of `corpora`, or of the study's own corpus."""
        if corpus is None:
            joined = self._planned(
                "corpus/tokens", {TOKENS: "corpus/tokens.txt"}, lambda: JoinTokens(self._projects(None))
            )
            return joined.file(TOKENS)
        name = f"corpora/{corpus}/tokens"
        return self._planned(name, {TEXT: f"{name}.txt"}, lambda: self._cut_corpus(corpus)).file(TEXT)

    def _cut_corpus(self, corpus: str) -> CutCorpus:
        in_use = {one for column in self.stored_columns for one in self.study.corpora_read_by(column.name)}
        compared = [self._whole_corpus(name).file(TEXT) for name in self._config.corpora if name in in_use]
        return CutCorpus(self._whole_corpus(corpus).file(TEXT), compared)

    def _whole_corpus(self, corpus: str) -> Result:
        def recipe() -> TokeniseCorpus:
            entry = self._config.corpora[corpus]
            projects = [self._sources.file(reference) for reference in entry.projects]
            fill = [self._sources.file(reference) for reference in entry.fill]
            return TokeniseCorpus(
                entry.language, projects, fill, entry.without, self._config.corpus_size, entry.encoding
            )

        name = f"corpora/{corpus}/whole"
        return self._planned(name, {TEXT: f"{name}.txt"}, recipe)

    def embedding(self, column_name: str) -> Result:
        column = self.study.columns[column_name]
        name = f"embeddings/{column.name}"
        files = {VECTORS: f"{name}.bin", SUBWORDS: f"{name}.subwords"}
        labels = {"method": column.method_name, "settings": column.method.as_dict()}
        return self._planned(name, files, lambda: self._make_embedding(column), **labels)

    def _files_of(self, column: Column) -> dict[str, Input]:
        """The inputs that the settings of a column's method name."""
        method = column.method
        files: dict[str, Input] = {}
        for setting, reference in method.marked(Mark.SOURCE).items():
            files[setting] = source = self._sources.file(reference)
            if isinstance(source, LocalFile):
                for path in method.files_beside(source.path):
                    if path.exists():
                        files[f"{setting}/{path.name}"] = self._sources.local(path)
        for setting, model in method.marked(Mark.MODEL).items():
            files[setting] = self._sources.model(model, getattr(method, "revision", None))
        for setting, reference in method.marked(Mark.PROJECT).items():
            files[setting] = self.project(reference).file(PROJECT)
        for setting, other in method.marked(Mark.EMBEDDING).items():
            files[setting] = self.embedding(other).file(VECTORS)
        return files

    def _make_embedding(self, column: Column) -> MakeEmbedding:
        method = column.method
        files = self._files_of(column)
        if method.reads == "text":
            files["text"] = self.text(column.corpus)
        projects = self._projects(column.corpus) if method.reads == "triples" else []
        is_trained = method.reads is not None
        deterministic = is_trained and self._config.deterministic
        precision = self._config.precision if method.neural else None
        return MakeEmbedding(Configured.of(method), files, projects, deterministic, precision)

    def dataset(self, row: Row) -> Result:
        def recipe() -> ReadDataset:
            files = {option: self._sources.file(where) for option, where in row.reader.marked(Mark.SOURCE).items()}
            return ReadDataset(Configured.of(row.reader), files, row.name, row.leak_free)

        folder = f"datasets/{row.dataset if self.study.shares_examples(row) else row.name}"
        files = {file: f"{folder}/{file}" for file in (PROGRAMS, EXAMPLES, LEFT_OUT)}
        return self._planned(f"{folder}/dataset", files, recipe, reader=row.reader_name, options=row.reader.as_dict())

    def encoding(self, row: Row) -> Result:
        def recipe() -> EncodeDataset:
            dataset = self.dataset(row)
            return EncodeDataset(Configured.of(row.view), dataset.file(PROGRAMS), dataset.file(EXAMPLES))

        folder = self._folder_of_encoding(row)
        files = {file: f"{folder}/{file}" for file in (ARRAYS, VOCABULARY, PROBLEMS)}
        return self._planned(f"{folder}/encoding", files, recipe, settings=row.view.as_dict())

    def _folder_of_encoding(self, row: Row) -> str:
        if self.study.shares_examples(row) and row.view == self.study.usual_row(row).view:
            return f"datasets/{row.dataset}"
        # The rows of a curve over the number of labels share one.
        return f"datasets/{row.dataset}@{row.protocol_name}" if row.is_frozen else f"datasets/{row.name}"

    def outputs(self, row: Row, column_name: str) -> Result:
        """An encoder's vectors of a dataset's texts."""
        column = self.study.columns[column_name]

        def recipe() -> EncodeTexts:
            assert isinstance(column.method, TextEncoder)
            programs, arrays = self.dataset(row).file(PROGRAMS), self.encoding(row).file(ARRAYS)
            return EncodeTexts(Configured.of(column.method), self._files_of(column), programs, arrays)

        name = f"outputs/{row.dataset}/{column.name}"
        labels = {"method": column.method_name, "settings": column.method.as_dict()}
        return self._planned(name, {OUTPUTS: f"{name}.npy"}, recipe, **labels)

    def runs(self, cell: Cell) -> list[Result]:
        """The runs that are scored, in the order of `Cell.run_ids`."""
        if cell.name not in self._runs:
            self._runs[cell.name] = [self._run(cell, run_id) for run_id in cell.run_ids()]
        return self._runs[cell.name]

    def _run(self, cell: Cell, run_id: RunId) -> Result:
        name = f"cells/{cell.name}/{run_id.name}"
        if name in self.results:
            return self.results[name]
        row = cell.row
        labels = {
            "task": row.task_name,
            "dataset": row.dataset,
            "variant": row.variant,
            "protocol": row.protocol_name,
            "embedding": cell.embedding,
            "metric": row.metric_name,
            "settings": {} if cell.is_control or row.is_frozen else self._parts_of(row).task_settings,
        }
        files = {PREDICTIONS: f"{name}.parquet"}
        run = self._planned(name, files, lambda: self._train_and_test(cell, run_id), **labels)
        self.cell_of[run] = cell
        return run

    def _parts_of(self, row: Row) -> _RowParts:
        if row.name not in self._row_parts:
            dataset = self.dataset(row)
            encoding = self.encoding(row)
            of_any_run = {
                "examples": dataset.file(EXAMPLES),
                "arrays": encoding.file(ARRAYS),
                "vocabulary": encoding.file(VOCABULARY),
                "metric": Configured.of(row.metric),
                "labels": row.labels,
            }
            of_the_model = {
                "protocol": Configured.of(row.protocol),
                "task": Configured.of(row.task),
                "deterministic": self._config.deterministic,
                "precision": self._config.precision if row.task.neural else None,
            }
            self._row_parts[row.name] = _RowParts(of_any_run, of_the_model, row.task.as_dict())
        return self._row_parts[row.name]

    def _train_and_test(self, cell: Cell, run_id: RunId) -> Run:
        row = cell.row
        parts = self._parts_of(row)
        fields: dict[str, Any] = parts.of_any_run | {"seed": run_id.seed}
        if row.is_frozen:
            return self._frozen_run(cell, run_id.table, fields | {"protocol": parts.of_the_model["protocol"]})
        if cell.is_control:
            control = Configured.of(row.controls[cell.embedding])
            return ControlRun(**fields, control=control, programs=self.dataset(row).file(PROGRAMS))

        fields |= parts.of_the_model | self._learning_rate(cell, run_id)
        if cell.is_verdicts_baseline:
            # The protocol sets the width.
            return RandomRun(**fields, dim=0, draw=run_id.table)
        method = self.study.columns[cell.embedding].method
        if isinstance(method, Random):
            return RandomRun(**fields, dim=method.dim, draw=0)
        table = self.embedding(cell.embedding)
        corpora = self.study.corpora_read_by(cell.embedding) if row.task.held_out_of_corpus else []
        return TableRun(
            **fields,
            vectors=table.file(VECTORS),
            subwords=table.file(SUBWORDS),
            corpora=[self.text(corpus) for corpus in corpora if self.study.java_projects(corpus)],
        )

    def _frozen_run(self, cell: Cell, draw: int, fields: dict[str, Any]) -> Run:
        if cell.is_control:
            return FrozenTfIdf(**fields)
        if cell.is_verdicts_baseline:
            return FrozenRandom(**fields, draw=draw)
        if self.study.columns[cell.column].is_encoder:
            return FrozenEncoder(**fields, outputs=self.outputs(cell.row, cell.column).file(OUTPUTS), draw=draw)
        table = self.embedding(cell.column)
        return FrozenTable(**fields, vectors=table.file(VECTORS), subwords=table.file(SUBWORDS), draw=draw)

    def _learning_rate(self, cell: Cell, run_id: RunId) -> dict[str, Any]:
        """A run's own rate, or the runs on the cell's first seed from which it takes the best."""
        rates = cell.learning_rates()
        if run_id.rate:
            return {"learning_rate": rates[run_id.rate - 1], "tried": []}
        if len(rates) < 2:
            return {"learning_rate": rates[0] if rates else None, "tried": []}
        trials = [RunId(cell.row.seeds[0], run_id.table, rate) for rate in range(1, len(rates) + 1)]
        return {"learning_rate": None, "tried": [self._run(cell, trial).file(PREDICTIONS) for trial in trials]}

    def leakage(self, rows: list[Row]) -> Result:
        """Of those of the rows that have a split of their own."""
        own = [row for row in rows if not row.variant or not self.study.shares_examples(row)]

        def recipe() -> MeasureLeakage:
            return MeasureLeakage(
                datasets=[row.name for row in own],
                programs=[self.dataset(row).file(PROGRAMS) for row in own],
                examples=[self.dataset(row).file(EXAMPLES) for row in own],
                corpus=self.text() if self._config.corpus.projects else None,
            )

        return self._planned("leakage", {TABLE: "leakage.csv"}, recipe)

    def neighbours(self, embeddings: list[str]) -> Result:
        def recipe() -> FindNeighbours:
            return FindNeighbours(
                embeddings=embeddings,
                vectors=[self.embedding(name).file(VECTORS) for name in embeddings],
                subwords=[self.embedding(name).file(SUBWORDS) for name in embeddings],
                tokens=self._config.probes,
            )

        return self._planned("neighbours", {TABLE: "neighbours.csv"}, recipe)


def _cell_names(row: Row) -> list[str]:
    """Under `frozen`, each embedding meets random tables of its own."""
    own_baselines = [baseline_for(name) for name in row.embeddings if row.is_frozen and name != BASELINE]
    return [*row.embeddings, *own_baselines, *row.controls]
