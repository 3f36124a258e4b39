"""Turn a study's name, and a choice among its datasets and embeddings, into a config."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from codevecs.config.settings import require_known, unknown_name
from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.planning.config import inherit
from codevecs.planning.loading import load_study
from codevecs.planning.study import Study
from codevecs.results.hashes import digest
from codevecs.results.manifest import BASELINE, TUNED

# How many characters of the chosen names go into the name of a selection's folder.
_NAME_LENGTH = 40


def bundled_studies() -> list[str]:
    return sorted("sample" if path.stem == "config" else path.stem for path in (HOME / "config").glob("*.yaml"))


def study_config(
    study: str | None = None,
    datasets: Collection[str] = (),
    embeddings: Collection[str] = (),
    changes: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The config of a bundled study or of a config file, with `changes`, cut down to these datasets and embeddings.

    Without `study`, `changes` is the whole config. A selection is a study of its own, with a folder of its own. Its
    results have the same keys as in the whole study, so neither trains what the other has.
    """
    config = dict(changes or {})
    if study is not None:
        if study not in bundled_studies() and not Path(study).is_file():
            raise InputError(f"--study: {unknown_name(study, bundled_studies())} It may also be a config file's path.")
        if "extends" in config:
            raise InputError("--study and `extends` both name a study. Give one of them.")
        config["extends"] = study
    if not datasets and not embeddings:
        return config

    config = inherit(config)
    # The second paper has other datasets and embeddings.
    config.pop("naming", None)
    whole = load_study(config)
    datasets = _chosen(whole, datasets, [row.dataset for row in whole.rows.values()], "--datasets")
    embeddings = _chosen(whole, embeddings, whole.columns, "--embeddings")
    if datasets:
        config["only"] = datasets
        # A study may give verdicts on only some of its datasets.
        if not any(row.gives_verdicts and row.dataset in datasets for row in whole.rows.values()):
            config["verdicts"] = False
    if embeddings:
        config |= _with_only(whole, config, embeddings)

    names = [*datasets, *embeddings]
    readable = "-".join(names)[:_NAME_LENGTH].rstrip("-.")
    note = f"{whole.config.notes.get('study', '')} This is a part of the study {whole.name}.".strip()
    return config | {
        "study": f"{whole.name}-{readable}-{digest([datasets, embeddings], 4)}",
        "notes": config.get("notes", {}) | {"study": note},
    }


def selected(config: Mapping[str, Any]) -> dict[str, Any]:
    """Resolve the key `select`, in which `codevecs run` passes its flags to Snakemake and to a cluster's jobs."""
    changes = dict(config)
    return study_config(**changes.pop("select", {}), changes=changes)


def _chosen(study: Study, names: Collection[str], known: Collection[str], flag: str) -> list[str]:
    """The names in the study's own order, so that the order in which they were typed does not matter."""
    known = dict.fromkeys(known)
    for name in names:
        require_known(name, known, flag)
        if name in study.config.skip:
            raise InputError(f"{flag}: the study {study.name} has {name!r} under `skip`.")
    return [name for name in known if name in names]


def _with_only(study: Study, config: Mapping[str, Any], embeddings: list[str]) -> dict[str, Any]:
    """The keys of the config that name columns, for these columns and the baseline of their gains."""
    scored = {*embeddings, BASELINE}
    kept = set(scored)
    waiting = list(embeddings)
    while waiting:
        made_from = study.columns[waiting.pop()].made_from
        kept.update(made_from)
        waiting += made_from
    dropped = study.columns.keys() - kept

    # A column that is kept only because another starts from it is trained, and not scored.
    unscored = {"tables": [], "protocols": [], "compare": False}
    columns = {
        name: entry if name in scored else entry | unscored
        for name, entry in config["embeddings"].items()
        if name in kept
    }
    variants = {}
    for name, variant in config.get("variants", {}).items():
        if variant.get("embeddings") is None:
            variants[name] = variant
        elif set(variant["embeddings"]) & set(embeddings):
            variants[name] = variant | {"embeddings": [one for one in variant["embeddings"] if one in scored]}
    protocols = {
        name: entry | {"skip": [one for one in entry.get("skip", []) if one in kept]}
        for name, entry in config.get("protocols", {}).items()
    }
    # A note or an entry of `skip` may name a column, or the row of a variant.
    gone = config.get("variants", {}).keys() - variants.keys()
    dropped |= {row.name for row in study.rows.values() if row.variant.removeprefix(f"{TUNED}-") in gone}
    return {
        "embeddings": columns,
        "variants": variants,
        "protocols": protocols,
        "skip": [name for name in config.get("skip", []) if name not in dropped],
        "notes": {name: note for name, note in config.get("notes", {}).items() if name not in dropped},
    }
