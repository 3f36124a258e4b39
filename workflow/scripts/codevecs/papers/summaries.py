"""The jobs that follow the cells, and which results each of them needs."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from typing import ClassVar

from codevecs.results.hashes import code_hash, digest
from codevecs.io.home import HOME
from codevecs.planning.study import Job, Row, Study
from codevecs.planning.plan import Cell, Plan

_UNPRINTED = ("machine", "threads", "resources", "partial", "naming")


class _Jobs:
    # The module of codevecs.analysis that builds each table and figure, with a function of its name.
    TABLES: ClassVar[dict[str, str]]
    FIGURES: ClassVar[dict[str, str]]

    def __init__(self, plan: Plan) -> None:
        self.plan, self.study = plan, plan.study

    @cached_property
    def _settings(self) -> str:
        settings = {key: value for key, value in asdict(self.study).items() if key not in _UNPRINTED}
        return digest([settings, list(self.study.columns), list(self.study.rows), self.plan.gaps])

    def _job(self, *modules: str, **inputs: str | list[str]) -> Job:
        """These jobs take seconds and print the study's settings, so any change to those reruns them."""
        code = code_hash(*(f"analysis.{module}" for module in modules))
        return Job(dict(inputs), {"study": self._settings, "code": code})

    def _cells(self, wanted: Callable[[Cell], bool] = lambda cell: True) -> dict[str, str | list[str]]:
        cells = list(filter(wanted, self.plan.cells()))
        return {
            "cells": [self.plan.cell_file(cell) for cell in cells],
            "predictions": [self.plan.cell_file(cell, "parquet") for cell in cells],
        }

    def _embeddings(self, suffix: str) -> list[str]:
        return [self.plan.embedding_file(name, suffix) for name in self.plan.stored_embeddings()]

    def scores(self) -> Job:
        return self._job("scores", **self._cells())

    def _report(self, **inputs: str | list[str]) -> Job:
        templates = sorted(map(str, HOME.glob("workflow/report/*.j2")))
        return self._job("report", *self.TABLES.values(), **inputs, templates=templates)


class NamingSummaries(_Jobs):
    TABLES = dict.fromkeys(
        ("table2", "table3", "table4", "table6", "table7", "gains", "correlations", "stability", "language_models"),
        "naming_tables",
    )
    FIGURES = dict.fromkeys(("figure1", "figure2"), "naming_figures")

    def table(self, name: str) -> Job:
        inputs = {"embeddings": self._embeddings("json")} if name == "language_models" else self._cells()
        return self._job(self.TABLES[name], "caveats", **inputs)

    def figures(self) -> Job:
        return self._job("naming_figures", **self._cells())

    def report(self) -> Job:
        return self._report(**self._cells(), embeddings=self._embeddings("json"))


class Summaries(_Jobs):
    TABLES = (
        dict.fromkeys(("table2", "table3", "table4"), "paper_tables")
        | {"table5": "findings", "published": "comparison"}
        | dict.fromkeys(("gains", "ranks", "controls", "variants", "leakage"), "evidence")
    )
    FIGURES = dict.fromkeys(("gains", "intervals", "ranks", "curves", "coverage", "time"), "figures")

    def _shown_in(self, cell: Cell, *tables: int) -> bool:
        column = self.study.columns.get(cell.embedding)
        return column is not None and not cell.row.variant and bool(set(tables) & set(column.tables))

    def _tests_a_finding(self, cell: Cell) -> bool:
        is_baseline = cell.embedding in ("control_tfidf", "control_metrics")
        return (
            self._shown_in(cell, 3)
            or (self._shown_in(cell, 4) and cell.embedding == "structexvec_nostruct")
            or (is_baseline and cell.row.task in ("authorship", "defects"))
            or self.study.changes(cell.row) == ["composition"]
        )

    def _result(self, name: str) -> dict[str, str | list[str]]:
        return {name: f"{self.plan.results}/{name}.csv"}

    def intervals(self) -> Job:
        return self._job("intervals", **self._cells())

    def table(self, name: str) -> Job:
        if name in ("table2", "leakage"):
            inputs = {"embeddings": self._embeddings("json")} if name == "table2" else self._result("leakage")
            return self._job(self.TABLES[name], "caveats", **inputs)
        varied = {(cell.row.dataset, cell.embedding) for cell in self.plan.cells() if cell.row.variant}
        wanted: dict[str, Callable[[Cell], bool]] = {
            "table4": lambda cell: self._shown_in(cell, 4),
            "table5": self._tests_a_finding,
            "controls": lambda cell: not cell.row.variant and (self._shown_in(cell, 3) or not self._shown_in(cell, 4)),
            "variants": lambda cell: (cell.row.dataset, cell.embedding) in varied,
            "published": lambda cell: self._shown_in(cell, 3, 4),
        }
        return self._job(
            self.TABLES[name], "caveats", **self._cells(wanted.get(name, lambda cell: self._shown_in(cell, 3)))
        )

    def comparison(self, embedding: str) -> Job:
        built_in = [name for name, column in self.study.columns.items() if 3 in column.tables and not column.compare]
        cells = self._cells(lambda cell: cell.embedding in (embedding, *built_in) and not cell.row.variant)
        return self._job("versus", "caveats", **cells)

    def figures(self) -> Job:
        return self._job("figures", **self._cells(), **self._result("intervals"), embeddings=self._embeddings("json"))

    def report(self) -> Job:
        inputs = self.figures().inputs | self._result("leakage") | self._result("neighbours")
        return self._report(**inputs)

    def split_rows(self) -> list[Row]:
        """The rows that run, and that have a split of their own."""
        rows = {cell.row.folder: cell.row for cell in self.plan.cells()}
        return [row for row in rows.values() if not row.variant or not self.study.shares_examples(row)]

    def leakage(self) -> Job:
        rows = self.split_rows()
        files = {key: [str(self.plan.examples_files(row)[key]) for row in rows] for key in ("programs", "examples")}
        params = {"datasets": [row.folder for row in rows], "code": code_hash("datasets.leakage")}
        return Job({**files, "text": f"{self.plan.results}/corpus/tokens.txt"}, params)

    def neighbours(self) -> Job:
        params = {"embeddings": self.plan.stored_embeddings(), "tokens": self.study.probes}
        inputs: dict[str, str | list[str]] = {
            "vectors": self._embeddings("bin"),
            "subwords": self._embeddings("subwords"),
        }
        return Job(inputs, params | {"code": code_hash("vectors.neighbours")})


def summaries_of(study: Study) -> type[Summaries | NamingSummaries]:
    return NamingSummaries if study.is_naming else Summaries
