"""The columns of the manifest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from codevecs.embeddings.method import METHODS
from codevecs.papers.migration.layout import Layout
from codevecs.papers.migration.matching import merge_orders
from codevecs.papers.migration.printed import PrintedTable
from codevecs.papers.migration.runs import FoundRun
from codevecs.papers.migration.settings import UNKNOWN, Agreed, agreed_settings
from codevecs.results.manifest import BASELINE, ColumnEntry

_CONTEXTS = {"text": "text", "triples": "structure", None: ""}
# The setting that each row of Table 2 shows.
_TABLE2_SETTINGS = {"Epochs": "epochs", "Window": "window", "Negatives": "negative"}


@dataclass(frozen=True)
class Columns:
    layout: Layout
    runs: list[FoundRun]
    # The embeddings' records, and the names of those whose records describe other vectors than were used.
    records: Mapping[str, dict[str, Any]]
    replaced: set[str]
    # Table 2 of Ding et al., if it was built, and the columns that have a file in `comparisons/`.
    settings_table: PrintedTable | None
    compared: list[str]

    def entries(self) -> dict[str, ColumnEntry]:
        titles = self.layout.columns
        shown = [[name for name in names if name] for names in self.layout.columns_in.values()]
        order = merge_orders([titles.order, *shown])
        rest = sorted(titles.names, key=lambda name: (self._method(name) != "random", name))
        return {name: self._entry(name) for name in dict.fromkeys([*order, *rest])}

    def _entry(self, name: str) -> ColumnEntry:
        method = self._method(name)
        agreed = self._settings(name, method)
        pretrained = METHODS.find(method).pretrained if METHODS.has(method) else True
        return ColumnEntry(
            title=self.layout.columns.known.get(name, name),
            method=method,
            settings=agreed.settings,
            departures=agreed.departures,
            tables=self._tables(name, method),
            compare=method == "file" or name in self.compared,
            pretrained=pretrained,
            context=self._context(name),
        )

    def _runs_of(self, name: str) -> list[FoundRun]:
        return [run for run in self.runs if run.embedding == name and run.record]

    def _method(self, name: str) -> str:
        """A column's method, or "" if nothing tells. Random vectors have no file, so their runs read none."""
        runs = self._runs_of(name)
        if runs and not any(run.input_hash("vectors") for run in runs):
            return "random"
        if name in self.records:
            return self.records[name]["method"]
        # Table 2 shows every column but the random ones.
        is_left_out = self.settings_table is not None and name not in self.layout.columns_in["table2"]
        return "random" if name == BASELINE or (name in self.layout.columns.never_ran and is_left_out) else ""

    def _settings(self, name: str, method: str) -> Agreed:
        runs = self._runs_of(name)
        if method == "random":
            return agreed_settings(METHODS, method, [{"dim": run.record["dim"]} for run in runs])
        if name in self.records and name not in self.replaced:
            return agreed_settings(METHODS, method, [self.records[name]["settings"]])
        if runs or name in self.replaced:
            return Agreed({}, [UNKNOWN])
        return Agreed(self._printed_settings(name), [])

    def _printed_settings(self, name: str) -> dict[str, Any]:
        """What Table 2 says of a column that has no record to say otherwise."""
        if self.settings_table is None or name not in self.layout.columns_in["table2"]:
            return {}
        position = self.layout.columns_in["table2"].index(name)
        printed = {label: entries[position] for label, *entries in self.settings_table.rows}
        return {setting: printed[label] for label, setting in _TABLE2_SETTINGS.items() if printed[label]}

    def _tables(self, name: str, method: str) -> list[int]:
        """The tables that show a column. One that the built tables leave out stands among the controls."""
        shown = self.layout.columns_in
        if "table3" not in shown:
            # Columns are in Table 3 by default. Shuffled vectors are a control in every bundled study.
            numbers = [] if method == "shuffled" else [3]
        elif name in shown["table3"] or (name not in self.layout.columns.known and "" in shown["table3"]):
            # A column without a title may be the one whose title could not be told.
            numbers = [3]
        else:
            numbers = []
        # Table 2 shows only the columns of Tables 3 and 4.
        if name in shown.get("table4", []) or (not numbers and name in shown.get("table2", [])):
            numbers.append(4)
        return numbers

    def _context(self, name: str) -> str:
        """What an embedding's first stage learns from."""
        seen = {name}
        while (earlier := self.records.get(name, {}).get("settings", {}).get("start_from")) and earlier not in seen:
            seen.add(earlier)
            name = earlier
        method = self._method(name)
        return _CONTEXTS[METHODS.find(method).reads] if METHODS.has(method) else ""
