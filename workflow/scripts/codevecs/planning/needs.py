"""What each job asks of a scheduler."""

from dataclasses import dataclass

from codevecs.study import schema
from codevecs.planning.study import Study
from codevecs.planning.plan import CONTROL

SHORT = "short"
_DEFAULTS = {"default": {"mem_mb": 4000, "runtime": 60}, SHORT: {"mem_mb": 2000, "runtime": 5}}


@dataclass(frozen=True)
class Needs:
    mem_mb: int
    runtime: int  # minutes
    gpu: int  # cards that a cluster is asked for
    gpu_slots: int  # limits how many jobs share the cards of one machine

    def on(self, resource: str, attempt: int) -> int:
        """Memory and time double with each attempt."""
        return getattr(self, resource) * (2 ** (attempt - 1) if resource in _DEFAULTS[SHORT] else 1)


def needs(study: Study, kind: str, neural: bool = False) -> Needs:
    """`kind` is a key of the config's `resources`."""
    base = SHORT if kind == SHORT else "default"
    amounts = _DEFAULTS[base] | study.resources.get(base, {}) | study.resources.get(kind, {})
    device = study.machine["device"] if neural else "cpu"
    return Needs(**amounts, gpu=int(device.startswith("cuda")), gpu_slots=int(device != "cpu"))


def is_short(study: Study, folder: str, embedding: str) -> bool:
    """Controls and cells without a network take seconds, so a cluster gets them in groups."""
    return embedding.startswith(CONTROL) or not schema.kinds("tasks")[study.rows[folder].task].get("neural", True)


def cell_needs(study: Study, folder: str, embedding: str) -> Needs:
    return needs(study, SHORT) if is_short(study, folder, embedding) else needs(study, study.rows[folder].task, True)


def embedding_needs(study: Study, name: str) -> Needs:
    method = study.columns[name].method
    return needs(study, method, schema.kinds("methods")[method].get("neural", False))
