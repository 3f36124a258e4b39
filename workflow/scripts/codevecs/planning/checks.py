"""What types cannot check: that a study's names refer to something, and that nothing is tested on its own corpus."""

from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

from codevecs.config.settings import Mark, require_known
from codevecs.embeddings.method import METHODS
from codevecs.errors import InputError
from codevecs.planning.study import Column, Row, Study
from codevecs.tasks.task import TASKS

_KINDS_OF_JOB = ("default", "ceiling", "short", "extract", "dataset", "summary")


def check(study: Study, place: str) -> None:
    """`place` says where the study's own keys are in the config, for error messages."""
    _check_names(study, place)
    for project in study.config.corpus.projects:
        _check_source(study, project, "config.corpus.projects")
    for name, corpus in study.config.corpora.items():
        for project in (*corpus.projects, *corpus.fill):
            _check_source(study, project, f"{place}.corpora.{name}")
    # Any other row of the verdicts has the same sources and columns as one of these.
    rows = [row for row in study.rows.values() if not row.gives_verdicts or (row.is_frozen and not row.labels)]
    rows = [row for row in rows if row.dataset not in study.config.skip]
    for row in rows:
        _check_row(study, row, f"{place}.datasets.{row.dataset}")
    for column in study.columns.values():
        _check_column(study, column, f"{place}.embeddings.{column.name}")
    _check_no_cycle(study, place)
    for row in rows:
        if row.task.held_out_of_corpus:
            _check_held_out(study, row, place)


def _check_names(study: Study, place: str) -> None:
    tasks = [*TASKS.built_in(), *(row.task_name for row in study.rows.values())]
    rows = [*study.rows, *(row.dataset for row in study.rows.values())]
    for name in study.config.notes:
        require_known(name, ["study", "corpus", *tasks, *study.columns, *rows], f"{place}.notes")
    for name in study.config.skip:
        require_known(name, [*study.columns, *rows], f"{place}.skip")
    for name in study.config.resources:
        # A user's own method or task may belong to the config's other study, so any that can be found will do.
        if name not in _KINDS_OF_JOB and not METHODS.has(name) and not TASKS.has(name):
            require_known(name, [*_KINDS_OF_JOB, *METHODS.built_in(), *tasks], "config.resources")


def _check_source(study: Study, reference: str, place: str) -> None:
    path = study.local_path(reference)
    if path is None:
        if ".." in PurePosixPath(reference).parts:
            raise InputError(f"{place}: {reference!r} must stay inside its source.")
    elif not path.exists():
        raise InputError(
            f"{place}: {path} does not exist. Give a path, which starts from {Path.cwd()}, or a name in `sources`."
        )
    elif Path.cwd().is_relative_to(path.resolve()):
        raise InputError(f"{place}: {path} would take in this run's own downloads. Run from a folder outside it.")


def _check_row(study: Study, row: Row, place: str) -> None:
    if study.config.paper == "naming" and row.task_name != "naming":
        raise InputError(f"{place}: the tables of method naming cannot show a dataset of the task {row.task_name}.")
    for option, reference in row.reader.marked(Mark.SOURCE).items():
        _check_source(study, reference, f"{place}.{option}")


def _check_column(study: Study, column: Column, place: str) -> None:
    if column.method.reads and not column.corpus and not study.config.corpus.projects:
        raise InputError(f"{place}: {column.method_name} trains on a corpus. List its projects as `corpus.projects`.")
    if column.corpus:
        require_known(column.corpus, study.config.corpora, f"{place}.corpus")
        if column.method.reads == "triples" and not study.java_projects(column.corpus):
            raise InputError(f"{place}.corpus: {column.method_name} reads syntax trees, so its corpus must be Java.")
    for setting, reference in column.method.marked(Mark.SOURCE).items():
        _check_source(study, reference, f"{place}.{setting}")
    for setting, reference in column.method.marked(Mark.PROJECT).items():
        _check_source(study, reference, f"{place}.{setting}")
        if reference in study.java_projects(column.corpus):
            raise InputError(f"{place}.{setting}: {reference!r} is in the corpus, so it is not held out.")
    stored = [other.name for other in study.columns.values() if other is not column and other.has_table]
    for setting, reference in column.method.marked(Mark.EMBEDDING).items():
        require_known(reference, stored, f"{place}.{setting}")


def _check_no_cycle(study: Study, place: str) -> None:
    try:
        TopologicalSorter({name: column.made_from for name, column in study.columns.items()}).prepare()
    except CycleError as error:
        cycle = ", ".join(error.args[1][1:])
        raise InputError(f"{place}.embeddings: these start from each other: {cycle}.") from error


def _check_held_out(study: Study, row: Row, place: str) -> None:
    """Refuse an embedding whose corpus shares a path, a repository or a name with the row's project."""
    own_origins = [_origin(study, reference) for reference in row.reader.marked(Mark.SOURCE).values()]
    for embedding in row.embeddings:
        # The `none` of a verdict need not be a column.
        if embedding in study.config.skip or embedding not in study.columns:
            continue
        projects = [project for corpus in study.corpora_read_by(embedding) for project in study.java_projects(corpus)]
        for project in projects:
            origin = _origin(study, project)
            overlaps = any(own.is_relative_to(origin) or origin.is_relative_to(own) for own in own_origins)
            if overlaps or origin.name == row.reader.project_name():
                raise InputError(
                    f"{place}.embeddings.{embedding}: its corpus holds {project!r}, so it cannot be tested on the "
                    f"project {row.dataset}. Give it a `corpus` without that project."
                )


def _origin(study: Study, reference: str) -> Path:
    """A path that is the same for two commits of one repository, and for two ways to spell one local path."""
    path = study.local_path(reference)
    if path is not None:
        return path.resolve()
    name, _, inner = reference.partition("/")
    source = study.config.sources[name]
    return Path((source.git or source.url or name).removesuffix(".git"), inner)
