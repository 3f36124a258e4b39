"""What a schema cannot check: that a study's names refer to something, and that nothing is tested on its corpus."""

from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

from codevecs.errors import InputError
from codevecs.study import schema
from codevecs.planning.study import NAMING, Column, Study, local_path, references


def check(study: Study, place: str) -> None:
    for name in study.notes:
        subjects = ["study", "corpus", *schema.kinds("tasks"), *study.columns, *study.rows]
        schema.require_known(name, subjects, f"{place}.notes")
    for name in study.skip:
        schema.require_known(name, [*study.columns, *study.rows], f"{place}.skip")
    for name in study.resources:
        kinds = ["default", "short", "extract", "dataset", "summary", *schema.kinds("methods"), *schema.kinds("tasks")]
        schema.require_known(name, kinds, "config.resources")
    for project in study.corpus["projects"]:
        _check_source(study, project, "config.corpus.projects")
    for name, corpus in study.corpora.items():
        for project in (*corpus["projects"], *corpus["fill"]):
            _check_source(study, project, f"{place}.corpora.{name}")
    for row in (row for row in study.rows.values() if row.dataset not in study.skip):
        if (row.task == NAMING) != study.is_naming:
            where = "config.naming.datasets" if row.task == NAMING else "config.datasets"
            raise InputError(f"{place}.datasets.{row.dataset}: the reader {row.reader} belongs in {where}.")
        for key, reference in references(row.options, schema.kinds("readers")[row.reader], "source").items():
            _check_source(study, reference, f"{place}.datasets.{row.dataset}.{key}")
    for name, column in study.columns.items():
        _check_column(study, name, column, f"{place}.embeddings.{name}")
    earlier = {
        name: references(column.settings, schema.kinds("methods")[column.method], "embedding").values()
        for name, column in study.columns.items()
    }
    try:
        TopologicalSorter(earlier).prepare()
    except CycleError as error:
        raise InputError(f"{place}.embeddings: these start from each other: {', '.join(error.args[1][1:])}.") from error
    if study.is_naming:
        _check_held_out(study, place)


def _check_source(study: Study, reference: str, place: str) -> None:
    path = local_path(study, reference)
    if path is None:
        if ".." in PurePosixPath(reference).parts:
            raise InputError(f"{place}: {reference!r} must stay inside its source.")
    elif not path.exists():
        raise InputError(
            f"{place}: {path} does not exist. Give a path, which starts from {Path.cwd()}, or a name in `sources`."
        )
    elif Path.cwd().is_relative_to(path.resolve()):
        raise InputError(f"{place}: {path} would take in this run's own downloads. Run from a folder outside it.")


def _check_column(study: Study, name: str, column: Column, place: str) -> None:
    kind = schema.kinds("methods")[column.method]
    if column.corpus:
        if not study.is_naming:
            raise InputError(f"{place}.corpus: only a column of `naming` chooses its corpus.")
        schema.require_known(column.corpus, study.corpora, f"{place}.corpus")
        if kind.get("reads") == "triples" and not study.java_projects(column.corpus):
            raise InputError(f"{place}.corpus: {column.method} reads syntax trees, so its corpus must be Java.")
    for key, reference in references(column.settings, kind, "source").items():
        _check_source(study, reference, f"{place}.{key}")
    for key, reference in references(column.settings, kind, "project").items():
        _check_source(study, reference, f"{place}.{key}")
        if reference in study.java_projects(column.corpus):
            raise InputError(f"{place}.{key}: {reference!r} is in the corpus, so it is not held out.")
    stored = [other for other in study.columns if other != name and study.columns[other].method != "random"]
    for key, reference in references(column.settings, kind, "embedding").items():
        schema.require_known(reference, stored, f"{place}.{key}")


def _origin(study: Study, reference: str) -> Path:
    """The same for two commits of one repository, and for two ways to spell one path."""
    if path := local_path(study, reference):
        return path.resolve()
    name, _, inner = reference.partition("/")
    source = study.sources[name]
    return Path((source.get("git") or source.get("url") or name).removesuffix(".git"), inner)


def _check_held_out(study: Study, place: str) -> None:
    for name in (name for name in study.columns if name not in study.skip):
        for project in (project for corpus in study.trained_on(name) for project in study.java_projects(corpus)):
            origin = _origin(study, project)
            for row in (row for row in study.rows.values() if row.dataset not in study.skip):
                own = _origin(study, row.options.get("project") or row.options["folder"])
                same_name = origin.name == row.options.get("name")
                if same_name or own.is_relative_to(origin) or origin.is_relative_to(own):
                    raise InputError(
                        f"{place}.embeddings.{name}: its corpus holds {project!r}, so it cannot be tested on the "
                        f"project {row.dataset}. Give it a `corpus` without that project."
                    )
