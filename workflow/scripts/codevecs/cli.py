"""The `codevecs` command."""

import gc
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.runtime.progress import ECHO

app = typer.Typer(
    help="Do pre-trained code embeddings help, and which one?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
VectorsArgument = Annotated[str, typer.Argument(help="A vector file, or a Hugging Face encoder's folder or id.")]
GensimOption = Annotated[bool, typer.Option("--gensim", help="The file is gensim's own, a pickle, and you trust it.")]


def _snakemake(*arguments: str) -> int:
    own = [
        "--snakefile",
        str(HOME / "workflow" / "Snakefile"),
        "--workflow-profile",
        str(HOME / "profiles" / "default"),
    ]
    given = [part for one in arguments for part in (one.split("=", 1) if one.startswith("--profile=") else [one])]
    if "--profile" not in given[:-1]:
        own += ["--cores", "all"]
    elif not Path(profile := given[place := given.index("--profile") + 1]).exists():
        bundled = HOME / "profiles" / profile.removeprefix("profiles/")
        given[place] = str(bundled) if bundled.is_dir() else profile
    command = [sys.executable, "-m", "snakemake", *own, *given]
    return subprocess.call(command, env={ECHO: "30"} | dict(os.environ))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the workflow in the current folder. Arguments go to Snakemake; `--profile slurm` is the bundled one."""
    raise typer.Exit(_snakemake(*context.args))


@app.command()
def extract(
    source: Annotated[Path, typer.Argument(exists=True, help="One project: a folder, a .java file, or a zip or tar.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="Gets tokens.txt, triples/, methods/ and problems.csv.")],
    jobs: Annotated[int, typer.Option(min=1, help="Processes.")] = os.cpu_count() or 1,
    max_contexts: Annotated[int, typer.Option(min=0, help="Paths drawn from a method. 0 lifts the limit.")] = 200,
    max_length: Annotated[int, typer.Option(min=0, help="Edges in a path. 0 lifts the limit.")] = 8,
    max_width: Annotated[int, typer.Option(min=0, help="Distance between a path's branches. 0 lifts the limit.")] = 2,
    seed: Annotated[int, typer.Option(min=0, help="Of the draw.")] = 1,
) -> None:
    """Extract tokens, and path, call and reference triples, from Java."""
    from codevecs.languages import extract as extraction
    from codevecs.languages.triples import Limits

    done = extraction.extract(source, out, Limits(max_length, max_width, max_contexts, seed), jobs)
    typer.echo(f"{done.files} files: {done.tokens} tokens and {done.triples} triples, in {out}")
    if done.problems:
        typer.echo(f"{done.problems} with syntax errors or past a limit, listed in {out / 'problems.csv'}")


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
    vectors: VectorsArgument,
    study: Annotated[str, typer.Option(help="sample (generated data), quick, paper, or a config file.")] = "sample",
    cores: Annotated[str, typer.Option(help="For Snakemake.")] = "all",
    gensim: GensimOption = False,
) -> None:
    """Add VECTORS to a study as a column, run its cells, and print how it compares."""
    from codevecs.embeddings.own import column_for, column_name, load_vectors
    from codevecs.planning.loading import load_study

    name, column = column_name(vectors), column_for(vectors, gensim)
    config = {"extends": study, "embeddings": {name: {**column, "title": Path(vectors).name, "compare": True}}}
    table = Path("results", load_study(config).name, "comparisons", f"{name}.md")
    load_vectors(vectors, gensim)  # a fault in them should show now, and not after the study's other jobs
    with TemporaryDirectory() as folder:
        path = Path(folder, "compare.json")
        path.write_text(json.dumps(config))
        if failure := _snakemake(str(table), "--cores", cores, "--configfile", str(path), "--quiet", "rules", "host"):
            raise typer.Exit(failure)
    typer.echo(f"{table.read_text(encoding='utf-8')}\nSaved as {table}, and as .csv and .tex.")


def main() -> None:
    gc.set_threshold(500_000)  # parsing makes millions of small objects and no cycles
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
