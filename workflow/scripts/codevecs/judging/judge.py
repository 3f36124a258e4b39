"""Make the `frozen` runs of some columns of a plan, and set the shipped scores beside them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from codevecs.analysis.results import Results
from codevecs.analysis.stored import ScoredRun, read_predictions
from codevecs.judging.cost import cost_of_encoder, cost_of_runs
from codevecs.judging.running import Make, maker
from codevecs.judging.shipped import comparable, open_shipped
from codevecs.planning.describe import describe
from codevecs.planning.plan import Plan
from codevecs.planning.runs import Cell
from codevecs.planning.study import Row
from codevecs.recipes.dataset import LEFT_OUT
from codevecs.recipes.making import make_with_inputs
from codevecs.recipes.run import PREDICTIONS
from codevecs.recipes.sources import downloads_of
from codevecs.results.manifest import TFIDF
from codevecs.results.store import Result
from codevecs.runtime.machine import Machine


@dataclass(frozen=True)
class Judge:
    """The store keeps every run, under the key that the workflow would give it. No study's folder is touched."""

    plan: Plan
    columns: Sequence[str]
    cores: int = 1
    # Is told what is about to happen, and how long that takes. Without it, no encoder is timed.
    say: Callable[[str], object] | None = None

    def results(self) -> Results:
        """The runs of the columns, of their random tables and of TF-IDF, and the shipped runs that can be compared."""
        cells = [cell for cell in self.plan.cells.values() if cell.row.is_frozen and cell.column in self.columns]
        rows = list({cell.row.name: cell.row for cell in cells}.values())
        shipped = open_shipped([row.name for row in rows])
        if self.say:
            due = _unfinished(self._runs_of(cell for cell in cells if not self._is_within_its_limit(cell.row)))
            self.say(cost_of_runs(self.plan, due, shipped, self.cores))
        with maker(Machine(self.plan.study.config.device), self.cores) as make:
            self._prepare(rows, make, known={run.row for run in shipped.runs} if shipped else set())
            cells = [cell for cell in cells if not self._is_within_its_limit(cell.row)]
            self._make_runs(cells, make)
            own = self._stored(cells)
            if shipped:
                shipped = comparable(shipped, own)
            served = {run.row for run in shipped.runs} if shipped else set()
            controls = [
                Cell(row, TFIDF) for row in rows if row.name not in served and not self._is_within_its_limit(row)
            ]
            if controls:
                self._make_runs(controls, make)
                own = self._stored([*cells, *controls])
        return _side_by_side(own, shipped) if shipped and shipped.runs else own

    def _runs_of(self, cells: Iterable[Cell]) -> list[Result]:
        return [run for cell in cells for run in self.plan.runs(cell)]

    def _prepare(self, rows: list[Row], make: Make, known: set[str]) -> None:
        """Import the tables, read the datasets and run the encoders. A fault in the user's vectors shows first.

        What the `known` rows leave out is in the reference, so it is not reported again.
        """
        plan = self.plan
        encoders = [name for name in self.columns if plan.study.columns[name].is_encoder]
        tables = [plan.embedding(name) for name in self.columns if name not in encoders]
        outputs = {name: _unfinished(plan.outputs(row, name) for row in rows) for name in encoders}
        self._download([*tables, *(result for results in outputs.values() for result in results)])
        make([[table] for table in _unfinished(tables)], "tables")
        self._download(map(plan.dataset, rows))
        unread = {plan.encoding(row): row for row in rows if not plan.encoding(row).stored()}
        make([[encoding] for encoding in unread], "datasets")
        for row in unread.values():
            dataset = plan.dataset(row)
            left_out = sum(dataset.record()["left_out"].values())
            if self.say and left_out and row.name not in known:
                self.say(f"{row.title}: {left_out:,} of its inputs are left out. {dataset.folder / LEFT_OUT} says why.")

        # An encoder runs in this process, with all cores, so that it is loaded once.
        machine = Machine(plan.study.config.device, threads=self.cores)
        for name, results in outputs.items():
            if results and self.say:
                self.say(cost_of_encoder(plan.study.columns[name].title, results, machine))
            for number, result in enumerate(results, start=1):
                if self.say and len(results) > 1:
                    self.say(f"Encoding dataset {number} of {len(results)}.")
                make_with_inputs(result, machine)

    def _download(self, results: Iterable[Result]) -> None:
        for result in _unfinished(results):
            for download in downloads_of(result):
                if self.say and not download.folder.exists():
                    self.say(f"Downloading {download.model or download.source_name}.")
                download.make()

    def _is_within_its_limit(self, row: Row) -> bool:
        """Such a row would only repeat the one with all labels. That is known once its dataset has been read."""
        if not row.labels:
            return False
        record = self.plan.dataset(row).stored()
        return record is not None and row.labels >= record["examples"]["train"]

    def _make_runs(self, cells: list[Cell], make: Make) -> None:
        """One process makes all runs of a column on a dataset, table by table, so that they share their vectors."""
        lists: dict[tuple[str, str], list[tuple[int, Result]]] = {}
        for cell in cells:
            tables = [run_id.table for run_id in cell.run_ids()]
            lists.setdefault((cell.row.dataset, cell.column), []).extend(zip(tables, self.plan.runs(cell), strict=True))
        ordered = [_unfinished(run for _, run in sorted(runs, key=lambda pair: pair[0])) for runs in lists.values()]
        make(sorted(filter(None, ordered), key=len, reverse=True), "runs")

    def _stored(self, cells: list[Cell]) -> Results:
        scored = {}
        for run in self._runs_of(cells):
            record = run.record()
            scored[run.name] = ScoredRun(record, read_predictions(run.folder / PREDICTIONS), record["score"])
        manifest = describe(self.plan)
        runs = [run for run in manifest.runs if run.path in scored]
        return Results(self.plan.workspace.study(manifest.name), manifest, runs, scored=scored)


def _unfinished(results: Iterable[Result]) -> list[Result]:
    return [result for result in dict.fromkeys(results) if not result.stored()]


def _side_by_side(own: Results, shipped: Results) -> Results:
    # The shipped titles are those of what ran, whatever the user's config calls a column of the same name.
    columns = own.manifest.columns | shipped.manifest.columns
    manifest = own.manifest.model_copy(
        update={"columns": columns, "notes": shipped.manifest.notes | own.manifest.notes}
    )
    return replace(own, manifest=manifest, runs=[*own.runs, *shipped.runs], scored=shipped.scored | own.scored)
