"""The `codevecs` command."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from codevecs.errors import InputError
from codevecs.study.home import HOME

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """Do pre-trained code embeddings help, and which one?"""


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the workflow in the current folder. Every argument goes to Snakemake."""
    defaults = [
        "--cores",
        "all",
        "--snakefile",
        str(HOME / "workflow" / "Snakefile"),
        "--workflow-profile",
        str(HOME / "profiles" / "default"),
    ]
    raise typer.Exit(subprocess.call([sys.executable, "-m", "snakemake", *defaults, *context.args]))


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
    from codevecs.syntax import extract as extraction
    from codevecs.syntax.triples import Limits

    done = extraction.extract(source, out, Limits(max_length, max_width, max_contexts, seed), jobs)
    typer.echo(f"{done.files} files: {done.tokens} tokens and {done.triples} triples, in {out}")
    if done.problems:
        typer.echo(f"{done.problems} with syntax errors, listed in {out / 'problems.csv'}")


def main() -> None:
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
