"""Add the embeddings that a user names to a study, as guest columns that are in no config."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from codevecs.embeddings.own import column_for, column_name, column_title
from codevecs.errors import InputError
from codevecs.planning.config import inherit, merge
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.planning.selection import study_config
from codevecs.results.hashes import digest
from codevecs.results.manifest import FROZEN, PROBE, TUNED
from codevecs.results.workspace import Workspace


@dataclass(frozen=True)
class Guests:
    # The study with these columns added.
    config: dict[str, Any]
    names: list[str]
    protocol: str

    @classmethod
    def of(
        cls, locations: Sequence[str], study: str, datasets: Collection[str], protocol: str | None, gensim: bool
    ) -> "Guests":
        config = inherit(study_config(study, datasets))
        is_probe = config.get("paper") == PROBE
        columns = _columns(locations, gensim)
        has_encoder = any(column["method"] == "encoder" for column in columns.values())
        protocol = protocol or (FROZEN if is_probe or has_encoder else TUNED)
        if protocol != FROZEN:
            if is_probe:
                raise InputError(
                    f"The study {study} has only the protocol {FROZEN}. For {protocol}, add --study quick."
                )
            if has_encoder:
                raise InputError(f"An encoder runs only under {FROZEN}. Without `encoder:`, a model names its table.")
            table = TUNED if protocol == TUNED else True
            columns = {name: column | {"compare": table} for name, column in columns.items()}
        return cls(merge(config, {"embeddings": columns}), list(columns), protocol)

    @property
    def folder(self) -> Path:
        """Where their comparisons are saved."""
        return Workspace().study(self.config["study"]) / "comparisons"

    def answer(self, cores: int, say: Callable[[str], object]) -> str:
        """Judge them under `frozen`, save the page, and return what to print."""
        from codevecs.judging.answer import Answer
        from codevecs.judging.judge import Judge

        config = merge(self.config, {"protocols": {FROZEN: {}}})
        study = load_study(config)
        # Nothing is planned for the study's own columns, whose scores are shipped or not needed.
        skip = [*study.config.skip, *(name for name in study.columns if name not in self.names)]
        study = replace(study, config=study.config.model_copy(update={"skip": skip}))
        answer = Answer.of(Judge(Plan(study, Workspace()), self.names, cores, say).results(), self.names)
        name = self.names[0] if len(self.names) == 1 else f"{self.names[0]}-and-others-{digest(self.names, 6)}"
        return f"{answer.screen()}\n\nSaved with a figure as {answer.save(self.folder / name)}"


def _columns(locations: Sequence[str], gensim: bool) -> dict[str, dict[str, Any]]:
    """Vectors that are named twice are one column. Two files of one name are told apart by their paths."""
    location_of = {column_name(location): location for location in locations}
    titles = list(map(column_title, location_of.values()))
    return {
        name: column_for(location, gensim) | {"title": title if titles.count(title) == 1 else location}
        for (name, location), title in zip(location_of.items(), titles, strict=True)
    }
