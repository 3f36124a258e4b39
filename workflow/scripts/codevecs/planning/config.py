"""A study's config as a whole, and how one config builds on another."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from codevecs.config.encoding import UTF_8, Encoding
from codevecs.config.settings import Limit, Mark, NonNegative, Seed, Settings, parse
from codevecs.config.study import (
    Distinct,
    Grid,
    Name,
    NamingBlock,
    Resources,
    Threads,
    Variant,
)
from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.io.sources import SourceConfig
from codevecs.languages.limits import Limits
from codevecs.planning.config_file import read_config_file
from codevecs.runtime.machine import Precision


class Corpus(Settings):
    """The Java that embeddings train on."""

    projects: Annotated[Distinct[str], Mark.VARIES] = Field([])
    """Each is a source or a path. Calls are resolved only within a project."""
    encoding: Annotated[Encoding, Mark.VARIES] = UTF_8
    """Of the projects' files, by Python's name for it, such as `utf-16` or `shift_jis`."""
    max_length: Limit = Limits.max_length
    """The most edges in a path. 0 lifts the limit."""
    max_width: Limit = Limits.max_width
    """How many siblings apart a path's two branches may be. 0 lifts the limit."""
    max_contexts: Limit = Limits.max_contexts
    """The most paths drawn from a method. 0 lifts the limit."""
    seed: Seed = Limits.seed
    """The seed of that draw."""


class StudyConfig(Grid):
    """A study. Every default is the paper's setting or, where the paper is silent, the choice in docs/methods.md."""

    study: Name
    """Its name. Its results go to `results/<study>/`."""
    paper: Literal["ding2022", "naming", "probe"] = "ding2022"
    """The paper whose tables and report it builds. `probe` follows none, and runs under `frozen` alone."""
    sources: dict[Name, SourceConfig] = Field({})
    """Named downloads and local paths."""
    corpus: Corpus = Corpus(projects=[])
    """The Java that embeddings train on. A study whose columns train on none needs none."""
    tasks: dict[str, dict[str, Any]] = Field({})
    """The settings of each task, by its name."""
    verdicts: bool = False
    """Build the verdicts by default. Otherwise they wait for the target `verdicts`."""
    variants: dict[Name, Variant] = Field({})
    """Extra rows with other settings."""
    controls: dict[str, list[str]] = Field({})
    """For each control, the tasks on which it runs. The default is all that it can, and `[]` turns it off."""
    resamples: Annotated[int, Field(ge=100)] = 2000
    """The resamples of the test set for each interval."""
    probes: Distinct[str] = Field(["size", "List", "Exception", "close"])
    """The tokens whose nearest neighbours the report shows."""
    device: Annotated[str, Field(pattern="^(auto|cpu|cuda(:[0-9]+)?)$")] = "auto"
    """`auto`, `cpu`, `cuda` or `cuda:N`."""
    precision: Precision = "auto"
    """The number format of the networks' matrix products. `auto` is bfloat16 if the device of the first job that
    trains has it, and float32 if not. All later jobs in that `results/` folder then use the same."""
    threads: Threads = Threads()
    """The threads of each job."""
    deterministic: bool = False
    """Embeddings train on one thread, and a GPU uses its deterministic kernels and no graphs."""
    cuda_graphs: bool = True
    """On a GPU, record each shape of training step and replay it."""
    resources: dict[str, Resources] = Field({})
    """For a scheduler, by `default`, `short`, `extract`, `dataset`, `summary`, a method or a task, and a `ceiling`."""
    checkpoint_seconds: NonNegative = 300
    """The time between a training job's checkpoints."""
    partial: bool = False
    """Start no run, build the tables from the runs that are there, and name the gaps."""
    naming: NamingBlock | None = None
    """The second paper, which the target `naming` builds."""

    @field_validator("study")
    @classmethod
    def _refuse_the_reference(cls, name: str) -> str:
        if name == "reference":
            raise ValueError("the name 'reference' is reserved.")
        return name


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings are merged at every depth. Anything else, a list too, is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(value, Mapping) and isinstance(merged.get(key), Mapping):
            merged[key] = merge(merged[key], value)
        else:
            merged[key] = value
    return merged


def with_changes[Kind: Settings](settings: Kind, changes: Mapping[str, Any], place: str) -> Kind:
    """These settings with the changes merged in and checked. `place` says where the config has the changes."""
    return parse(type(settings), merge(settings.model_dump(), changes), place)


def read_config(path: Path) -> dict[str, Any]:
    """One config file as it is written. A mistake in its YAML is an InputError that names the file and the line."""
    need_a_value = [name for name, field in StudyConfig.model_fields.items() if field.default is not None]
    return read_config_file(path, need_a_value)


def inherit(config: Mapping[str, Any], seen: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Resolve `extends` and `borrows`. A config with neither `study` nor `extends` changes the sample."""
    config = dict(config)
    # These are looked into below, before the config as a whole is checked.
    for key in ("sources", "datasets", "corpus", "notes", "tasks"):
        if not isinstance(config.get(key, {}), Mapping):
            place = f"{seen[-1]}: {key}" if seen else f"config.{key}"
            raise InputError(f"{place}: {config[key]!r} should be a mapping of keys to values.")
    if "borrows" in config:
        lender = _other_config("borrows", config.pop("borrows"), seen)
        for key in ("sources", "datasets"):
            config[key] = lender.get(key, {}) | config.get(key, {})
    parent = config.pop("extends", None if "study" in config else "sample")
    if parent is None:
        return config
    base = _other_config("extends", parent, seen)
    if "projects" in config.get("corpus", {}):
        # The parent's note describes another corpus.
        base.get("notes", {}).pop("corpus", None)
    if config.keys() & {"datasets", "only"}:
        # The parent's choice of datasets for a protocol would leave out those that this config is about.
        for protocol in base.get("protocols", {}).values():
            protocol.pop("only", None)
    for task, settings in config.get("tasks", {}).items():
        if isinstance(settings, Mapping):
            _drop_from_protocols(base, task, settings)
    # A source is replaced whole, because half a git source merged with a local path is neither.
    sources = base.get("sources", {}) | config.get("sources", {})
    return merge(base, config) | {"sources": sources}


def _drop_from_protocols(parent: dict[str, Any], task: str, settings: Mapping[str, Any]) -> None:
    """A config's own settings of a task outrank those that its parent gives that task under a protocol."""
    for protocol in parent.get("protocols", {}).values():
        inherited = protocol.get("task_settings", {}).get(task, {})
        for key in settings:
            inherited.pop(key, None)


def _other_config(key: str, name: object, seen: tuple[Path, ...]) -> dict[str, Any]:
    bundled = HOME / "config" / ("config.yaml" if name == "sample" else f"{name}.yaml")
    path = bundled if bundled.is_file() else Path(str(name)).resolve()
    if not path.is_file() or path in seen:
        raise InputError(
            f"config.{key}: {name!r} must be sample, quick, paper, probe or the path of another config file."
        )
    return inherit(read_config(path), (*seen, path))
