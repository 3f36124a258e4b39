"""What a case is given: a study's data, made on demand, and the outside programs that the user has."""

import math
from dataclasses import dataclass
from pathlib import Path

from codevecs.datasets.encoded import Encoded
from codevecs.embeddings.method import Inputs
from codevecs.planning.plan import Plan
from codevecs.planning.study import Row
from codevecs.recipes.corpus import PROJECT
from codevecs.recipes.dataset import ARRAYS, EXAMPLES, VOCABULARY
from codevecs.recipes.making import make_with_inputs
from codevecs.recipes.sources import downloads_of
from codevecs.results.store import Result
from codevecs.runtime.machine import Machine

ONE_THREAD = Machine("cpu", threads=1)


@dataclass(frozen=True)
class Peers:
    """The papers' own programs, and MTEB. Each is None unless the user names a copy."""

    code2vec: Path | None = None  # The jar of tech-srl/code2vec's JavaExtractor.
    glove: Path | None = None  # The `build` folder of stanfordnlp/GloVe.
    astnn: Path | None = None  # A checkout of zhangj111/astnn.
    mteb: Path | None = None  # A Python that has MTEB.


@dataclass(frozen=True)
class Setup:
    # The plan of the study, and then that of its `naming` block.
    plans: list[Plan]
    # An empty folder for the case's own files.
    scratch: Path
    peers: Peers = Peers()
    device: str = "cpu"
    # The share of the usual steps and rounds that is run. The tests use a small one.
    size: float = 1
    cuda_graphs: bool = True
    # The study that has the search task.
    probe: str = "probe"

    def scaled(self, count: int) -> int:
        return math.ceil(count * self.size)

    def java_projects(self) -> list[Path]:
        """The source code of each project of the corpus."""
        folders = []
        for extraction in self._extractions():
            _download(extraction)
            folders.append(extraction.recipe.inputs["source"].path)
        return folders

    def corpus(self) -> Inputs:
        """The extracted corpus, as an embedding method is given it."""
        plan = self.plans[0]
        text = plan.text()
        make_with_inputs(plan.results["corpus/tokens"], ONE_THREAD)
        projects = [extraction.folder / PROJECT for extraction in self._extractions()]
        return Inputs({"text": text.path}, projects, ONE_THREAD)

    def dataset(self, task: str) -> tuple[Row, Encoded]:
        """The study's last dataset of this task."""
        *_, (plan, row) = (
            (plan, row)
            for plan in self.plans
            for row in plan.study.rows.values()
            if row.task_name == task and not row.variant
        )
        encoding = plan.encoding(row)
        make_with_inputs(encoding, ONE_THREAD)
        files = {
            "examples": plan.dataset(row).folder / EXAMPLES,
            "arrays": encoding.folder / ARRAYS,
            "vocabulary": encoding.folder / VOCABULARY,
        }
        return row, Encoded.load(files)

    def _extractions(self) -> list[Result]:
        plan = self.plans[0]
        return [plan.project(reference) for reference in plan.study.config.corpus.projects]


def _download(result: Result) -> None:
    for download in downloads_of(result):
        download.make()
