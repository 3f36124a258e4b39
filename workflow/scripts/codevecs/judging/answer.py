"""What `codevecs compare` prints and saves under `frozen`."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from codevecs.analysis.answers import listed, recommendation
from codevecs.analysis.page import TEMPLATES, render, render_page
from codevecs.analysis.resampled import pooled_gain, resampled_rows
from codevecs.analysis.results import Results
from codevecs.analysis.table import Table, gain_with_interval, text
from codevecs.analysis.verdict_lines import Titles, headline
from codevecs.analysis.verdict_page import protocol_views
from codevecs.analysis.verdicts import HELPS, UNDECIDED, pooled_score, verdicts
from codevecs.judging.standing import standing
from codevecs.results.files import staged
from codevecs.results.manifest import BASELINE, FROZEN, TFIDF

_TEMPLATE = TEMPLATES / "compare.html.j2"
_WIDTH = 110
_INTERVAL_NOTE = "Gains are in points, ± a 95% interval. The random vectors have the same keys and width."
_NO_PLACES_NOTE = "The built-in columns' scores are of other data or scoring, so some places are not given."


@dataclass(frozen=True)
class Answer:
    results: Results
    columns: Sequence[str]
    # The rows of verdicts.csv.
    lines: pd.DataFrame

    @classmethod
    def of(cls, results: Results, columns: Sequence[str]) -> "Answer":
        return cls(results, columns, verdicts(results))

    @property
    def _titles(self) -> Titles:
        return Titles.of(self.results.manifest)

    @property
    def _rivals(self) -> list[str]:
        """The built-in columns and TF-IDF, if any scores were shipped for these datasets."""
        ran = {run.embedding for run in self.results.runs}
        built_in = [name for name in self.results.manifest.columns if name in ran and name not in self.columns]
        return [*built_in, TFIDF] if built_in else []

    def advice(self) -> list[str]:
        sentences = [self._advice_on(column) for column in self.columns]
        return [self._best_of_several(), *sentences] if len(self.columns) > 1 else sentences

    def _advice_on(self, column: str) -> str:
        name = self.results.title(column)
        lines = self.lines[self.lines["embedding"] == column]
        _, by_task = recommendation(lines, self._titles)
        if tasks := [advice.task.lower() for advice in by_task if advice.embedding]:
            rest = " Elsewhere it is not shown to beat both." if len(tasks) < len(by_task) else ""
            return f"Use {name} for {listed(tasks)}, where it beats both random vectors and TF-IDF.{rest}"
        overall = headline(lines[lines["baseline"] == BASELINE])["verdict"].iloc[0]
        if overall == HELPS:
            return f"Prefer TF-IDF: {name} beats random vectors, but on no task is it clearly ahead of both."
        if overall == UNDECIDED:
            return f"No reason to use {name} was found: this data cannot tell whether it beats random vectors."
        return f"Expect no gain from {name}: overall, it does not beat random vectors."

    def _best_of_several(self) -> str:
        rows = [one for one in resampled_rows(self.results, FROZEN) if not one.row.labels]
        best, second, *_ = sorted(self.columns, key=lambda column: -pooled_score(rows, column))
        gain = pooled_gain(rows, [best], [second])
        low, high = gain.interval()
        lead = gain_with_interval(gain.estimate, low, high)
        first, following = self.results.titles([best, second])
        if low > 0:
            return f"Of these, {first} is best: it leads {following} by {lead} points."
        return f"Of these, {first} scores highest, but its lead of {lead} points over {following} may be chance."

    def _notes(self) -> list[str]:
        notes = [*self._notes_on_models(), _INTERVAL_NOTE]
        rows = resampled_rows(self.results, FROZEN)
        if self._rivals:
            notes.append(
                f"Places are among {len(self._rivals) + 1}: this one, TF-IDF and the built-in embeddings. "
                "The range is what paired intervals allow."
            )
        if not self._rivals or not all(self._rivals[0] in one.runs for one in rows):
            notes.append(_NO_PLACES_NOTE)
        return notes

    def _notes_on_models(self) -> list[str]:
        """What the study says of a built-in column also holds for a guest that is the same model."""
        manifest = self.results.manifest
        model_of = {name: column.settings.get("model") for name, column in manifest.columns.items()}
        models = {model_of[name] for name in self.columns} - {None}
        return [manifest.notes[name] for name in self._rivals if name in manifest.notes and model_of[name] in models]

    def screen(self) -> str:
        """With several columns, the lines with few labels are left to the page."""
        parts = [_wrapped(self.advice())]
        for column in self.columns:
            table = standing(self.results, column, self._rivals, with_few_labels=len(self.columns) == 1)
            heading = [table.title] if len(self.columns) > 1 else []
            parts.append("\n".join([*heading, *_aligned(table), *table.notes]))
        parts[-1] += "\n" + _wrapped(self._notes())
        # A file's name could otherwise hold a terminal's control codes.
        return "".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in "\n\n".join(parts))

    def save(self, stem: Path) -> Path:
        """Write the page and the rows of verdicts.csv, and return the page's path."""
        manifest = self.results.manifest
        ran = {run.embedding for run in self.results.runs}
        (view,) = protocol_views(self.lines, self._titles)
        body = render(
            _TEMPLATE,
            advice=self.advice(),
            standings=[standing(self.results, column, self._rivals) for column in self.columns],
            notes=self._notes(),
            rivals=self.results.titles(self._rivals),
            about=[note for subject, note in manifest.notes.items() if subject in ran],
            view=view,
        )
        page = stem.with_name(f"{stem.name}.html")
        with staged(page) as partial:
            partial.write_text(render_page(manifest.name, body, manifest.notes.get("study", "")), encoding="utf-8")
        with staged(stem.with_name(f"{stem.name}.verdicts.csv")) as partial:
            self.lines.to_csv(partial, index=False, float_format="%.6g")
        return page


def _wrapped(sentences: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(sentence, _WIDTH) for sentence in sentences)


def _aligned(table: Table) -> list[str]:
    rows = [list(table.header), *([text(entry) for entry in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
