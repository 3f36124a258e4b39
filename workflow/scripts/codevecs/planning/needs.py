"""What each job asks of a scheduler."""

from dataclasses import dataclass

from codevecs.planning.config import StudyConfig
from codevecs.planning.runs import Cell
from codevecs.planning.study import Column

SHORT = "short"
_DEFAULTS = {"default": {"mem_mb": 4000, "runtime": 60}, SHORT: {"mem_mb": 2000, "runtime": 5}}
_CEILING = {"mem_mb": 64_000, "runtime": 24 * 60}
# A run fills only part of a card, so several share each card of a workstation.
JOBS_PER_CARD = 4


@dataclass(frozen=True)
class Needs:
    mem_mb: int
    runtime: int  # In minutes.
    gpu: int  # The cards that a cluster is asked for.
    gpu_slots: int  # This limits how many jobs share the cards of one machine.
    ceiling: dict[str, int]

    def on(self, resource: str, attempt: int) -> int:
        """Memory and time double with each attempt, up to the ceiling."""
        amount = getattr(self, resource)
        if resource in self.ceiling:
            return min(amount * 2 ** (attempt - 1), self.ceiling[resource])
        return amount


def ceiling(config: StudyConfig) -> dict[str, int]:
    """The most memory and time that a job, or a group of jobs, asks for on any attempt.

    A ceiling that the config sets holds for every job. The default one rises to what the config gives a first attempt.
    """
    most = {
        resource: max([default, *(getattr(given, resource) or 0 for given in config.resources.values())])
        for resource, default in _CEILING.items()
    }
    if "ceiling" in config.resources:
        most |= config.resources["ceiling"].as_dict()
    return most


def needs(config: StudyConfig, kind: str, neural: bool = False) -> Needs:
    """`kind` is a key of the config's `resources`."""
    base = SHORT if kind == SHORT else "default"
    amounts = dict(_DEFAULTS[base])
    for key in (base, kind):
        if key in config.resources:
            amounts |= config.resources[key].as_dict()
    device = config.device if neural else "cpu"
    return Needs(**amounts, gpu=int(device.startswith("cuda")), gpu_slots=int(device != "cpu"), ceiling=ceiling(config))


def cell_needs(config: StudyConfig, cell: Cell) -> Needs:
    return needs(config, SHORT) if cell.is_short else needs(config, cell.row.task_name, neural=True)


def embedding_needs(config: StudyConfig, column: Column) -> Needs:
    return needs(config, column.method_name, column.method.neural)


def embedding_threads(config: StudyConfig) -> int:
    """Threads update an embedding without locks, so only one thread gives the same result twice."""
    return 1 if config.deterministic else config.threads.embedding
