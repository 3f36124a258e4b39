"""The `codevecs` command. Each command imports what it needs itself, so that the others start quickly."""

import argparse
import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.languages.limits import Limits
from codevecs.runtime.job import collect_garbage_rarely, keep_freed_memory
from codevecs.runtime.machine import usable_cores
from codevecs.runtime.progress import show_progress_lines

if TYPE_CHECKING:
    from codevecs.judging.guests import Guests

app = typer.Typer(
    help="Do pre-trained code embeddings help, and which one?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
VectorsArgument = Annotated[str, typer.Argument(help="A vector file, or a Hugging Face model's folder or id.")]
GensimOption = Annotated[bool, typer.Option("--gensim", help="The file is gensim's own, a pickle, and you trust it.")]
StudyOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A bundled study, such as quick, or a config file. Default: sample.")
]
DatasetsOption = Annotated[
    str | None, typer.Option(metavar="A,B", help="Only these datasets, in a folder of their own.")
]
EmbeddingsOption = Annotated[str | None, typer.Option(metavar="X,Y", help="Only these embeddings, and the baselines.")]
PASS_ON_ARGUMENTS = {"allow_extra_args": True, "ignore_unknown_options": True}


def _with_profile(arguments: list[str]) -> list[str]:
    """Let `--profile NAME` name a bundled profile. Without a profile, the default is to use all cores."""
    split = []
    for argument in arguments:
        split += argument.split("=", 1) if argument.startswith("--profile=") else [argument]
    if "--profile" not in split[:-1]:
        return ["--cores", "all", *split]
    place = split.index("--profile") + 1
    bundled = HOME / "profiles" / split[place].removeprefix("profiles/")
    if not Path(split[place]).exists() and bundled.is_dir():
        split[place] = str(bundled)
    return split


def _snakemake_command(arguments: list[str]) -> list[str]:
    snakefile = ["--snakefile", str(HOME / "workflow" / "Snakefile")]
    defaults = ["--workflow-profile", str(HOME / "profiles" / "default")]
    return [sys.executable, "-m", "snakemake", *snakefile, *defaults, *_with_profile(arguments)]


def _config_arguments(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Snakemake's `--configfile` and `--config`, and the other arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    parser.add_argument("--config", "-C", nargs="*", default=[])
    return parser.parse_known_args(arguments)


def _check_config_files(paths: list[Path]) -> None:
    """Snakemake reads `--configfile` before the workflow can, and names neither the file nor the line of a mistake."""
    for path in paths:
        from codevecs.planning.config import read_config

        # A pipe can be read only once.
        if not path.is_fifo():
            read_config(path)


def _names(text: str | None, flag: str) -> list[str]:
    """The names in `A,B`."""
    names = (text or "").replace(",", " ").split()
    if text is not None and not names:
        raise InputError(f"{flag} needs at least one name.")
    return names


def _config_entries(
    given: argparse.Namespace, study: str | None, datasets: str | None, embeddings: str | None
) -> list[str]:
    """The user's entries of `--config`, and one for the flags that choose a study and a part of it."""
    if study is not None and given.configfile:
        raise InputError("--study and --configfile both name a study. Give one of them.")
    _check_config_files(given.configfile)
    flags = {
        "study": study,
        "datasets": _names(datasets, "--datasets"),
        "embeddings": _names(embeddings, "--embeddings"),
    }
    chosen = {name: value for name, value in flags.items() if value not in (None, [])}
    return [*given.config, f"select={json.dumps(chosen, ensure_ascii=False)}"] if chosen else given.config


@app.command(context_settings=PASS_ON_ARGUMENTS, options_metavar="[TARGET]... [OPTIONS]")
def run(
    context: typer.Context,
    study: StudyOption = None,
    datasets: DatasetsOption = None,
    embeddings: EmbeddingsOption = None,
) -> None:
    """Run a study in the current folder.

    A TARGET is all (the default), table2 to table5, report, verdicts, naming, fetch, or a file.

    Other arguments go to Snakemake. With -n, this only says what would run and what that costs. -p lists each job.
    """
    given, others = _config_arguments(context.args)
    arguments = list(context.args)
    # Snakemake takes the last of an option that is given twice.
    if (entries := _config_entries(given, study, datasets, embeddings)) != given.config:
        arguments += ["--config", *entries]
    if {"-n", "--dry-run", "--dryrun"} & set(others) and not {"-p", "--printshellcmds", "--verbose"} & set(others):
        arguments += ["--quiet", "rules", "progress"]
    # Snakemake takes this process's place, so that a signal reaches it and it can stop its jobs.
    os.execve(sys.executable, _snakemake_command(arguments), os.environ)


@app.command(context_settings=PASS_ON_ARGUMENTS, options_metavar="[TARGET]... [OPTIONS]")
def status(
    context: typer.Context,
    study: StudyOption = None,
    datasets: DatasetsOption = None,
    embeddings: EmbeddingsOption = None,
) -> None:
    """Say what is done, out of date, failed and to do, and the CPU time left. It runs and writes nothing.

    It takes the targets of `run`, and Snakemake's --configfile and --config.
    """
    from snakemake.cli import parse_config
    from snakemake.settings.types import ConfigSettings

    from codevecs.schedule.status import status_of

    given, targets = _config_arguments(context.args)
    entries = _config_entries(given, study, datasets, embeddings)
    try:
        changes = parse_config(entries)
    except ValueError as error:
        raise InputError(f"--config: {error}") from error
    config = ConfigSettings(config=changes, configfiles=given.configfile).overwrite_config
    typer.echo(status_of(config, targets))


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="A stored results/<study>/ of any release. It is only read.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="Gets scores.csv, tables/, figures/ and report.html.")],
) -> None:
    """Rebuild the tables and the report from a study's stored results, without its config or sources."""
    from codevecs.papers.rebuild import rebuild_report

    typer.echo(f"The report is {rebuild_report(folder, out)}.")


@app.command()
def extract(
    source: Annotated[Path, typer.Argument(exists=True, help="One project: a folder, a .java file or an archive.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="Gets tokens.txt, triples/, methods/ and problems.csv.")],
    jobs: Annotated[int, typer.Option(min=1, help="Processes.")] = os.cpu_count() or 1,
    max_contexts: Annotated[
        int, typer.Option(min=0, help="Paths drawn from a method. 0 lifts the limit.")
    ] = Limits.max_contexts,
    max_length: Annotated[int, typer.Option(min=0, help="Edges in a path. 0 lifts the limit.")] = Limits.max_length,
    max_width: Annotated[
        int, typer.Option(min=0, help="Distance between a path's branches. 0 lifts the limit.")
    ] = Limits.max_width,
    seed: Annotated[int, typer.Option(min=0, help="Of the draw.")] = Limits.seed,
    encoding: Annotated[str, typer.Option(help="Of the files, such as utf-16 or shift_jis.")] = "utf-8",
) -> None:
    """Extract tokens, and path, call and reference triples, from Java."""
    from codevecs.languages import extract as extraction

    done = extraction.extract(source, out, Limits(max_length, max_width, max_contexts, seed), jobs, encoding)
    typer.echo(f"{done.files} files: {done.tokens} tokens and {done.triples} triples, in {out}")
    if done.problems:
        typer.echo(f"{done.problems} with syntax errors or skipped, listed in {out / 'problems.csv'}")


@app.command()
def similar(
    vectors: VectorsArgument,
    token: str,
    count: Annotated[int, typer.Option(min=1, help="How many.")] = 10,
    gensim: GensimOption = False,
) -> None:
    """Print the tokens nearest to TOKEN, nearest first."""
    from codevecs.embeddings.own import load_vectors

    typer.echo("\n".join(load_vectors(vectors, gensim).similar(token, count)))


@app.command()
def compare(
    vectors: Annotated[
        list[str],
        typer.Argument(
            help="Vector files. A model's folder or id names its table, and encoder:ID the model in context."
        ),
    ],
    study: Annotated[str, typer.Option(metavar="NAME", help="probe, quick, paper, sample or a config file.")] = "probe",
    datasets: DatasetsOption = None,
    protocol: Annotated[
        Literal["frozen", "tuned", "original"] | None,
        typer.Option(help="Default: frozen for probe and for encoders, else tuned. original gives scores, no verdict."),
    ] = None,
    cores: Annotated[str, typer.Option(metavar="N", help="How many to use.")] = "all",
    gensim: GensimOption = False,
) -> None:
    """Say whether each of VECTORS helps, against random vectors and against TF-IDF."""
    from codevecs.judging.guests import Guests

    if cores != "all" and not (cores.isdecimal() and int(cores) > 0):
        raise InputError(f"--cores: {cores!r} should be a number from 1, or all.")
    guests = Guests.of(vectors, study, _names(datasets, "--datasets"), protocol, gensim)
    if guests.protocol == "frozen":
        keep_freed_memory()
        show_progress_lines(sys.stderr)
        typer.echo(guests.answer(usable_cores() if cores == "all" else int(cores), partial(typer.echo, err=True)))
    else:
        _compare_in_workflow(guests, vectors, cores, gensim)


def _compare_in_workflow(guests: "Guests", vectors: list[str], cores: str, gensim: bool) -> None:
    """Networks train for long enough to need Snakemake's jobs, with their checkpoints and logs."""
    from codevecs.embeddings.own import load_vectors
    from codevecs.schedule.status import status_of

    tables = [guests.folder / f"{name}.md" for name in guests.names]
    targets = list(map(str, tables))
    typer.echo(status_of(guests.config, targets).estimate, err=True)
    # A fault in the vectors should show now, and not after the study's other jobs.
    for location in vectors:
        load_vectors(location, gensim)
    with TemporaryDirectory() as folder:
        path = Path(folder, "compare.json")
        path.write_text(json.dumps(guests.config))
        command = _snakemake_command([*targets, "--cores", cores, "--configfile", str(path)])
        # Ctrl-C reaches Snakemake too. This process waits for it to stop its jobs.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        status = subprocess.call(command)
    if status:
        raise typer.Exit(status)
    for table in tables:
        typer.echo(f"{table.read_text(encoding='utf-8')}\nSaved as {table}, and as .csv and .tex.")


def main() -> None:
    collect_garbage_rarely()
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
