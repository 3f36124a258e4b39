"""`python -m codevecs.reference`, which `make reference` and `make reference-check` run."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from codevecs.errors import InputError
from codevecs.reference.merge import merge_run
from codevecs.reference.origins import described, stored_origins
from codevecs.reference.units import CURRENT, MISSING, PlannedStudy, planned_studies
from codevecs.results.manifest import MANIFEST, PROBE, read_manifest
from codevecs.schedule.gaps import noted_missing

REFERENCE = Path("results/reference")
QUICK = "quick"

app = typer.Typer(help=f"Maintain {REFERENCE}/.", add_completion=False, pretty_exceptions_enable=False)


@app.command()
def merge(run: Annotated[Path, typer.Argument(help="A results/<study>/ of quick or probe, under any name.")]) -> None:
    """Merge each task that RUN has finished under a protocol, and make the reference's tables again."""
    if not (run / MANIFEST).exists():
        raise InputError(f"{run} holds no finished run: it has no {MANIFEST}. Nothing was changed.")
    studies = _planned(PROBE if read_manifest(run).paper == PROBE else QUICK, noted_missing(run))
    # Matplotlib would write the time into each figure, and git would see a change where there is none.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    typer.echo("\n".join(merge_run(run, REFERENCE, studies)) + "\n")
    _print_states(studies)
    size = sum(path.stat().st_size for path in REFERENCE.rglob("*") if path.is_file())
    typer.echo(f"\n{REFERENCE} takes {size / 1e6:.1f} MB.")


@app.command()
def check() -> None:
    """Say which units are current, stale or missing, and fail unless all are current. This runs nothing."""
    states = _print_states([study for name in (QUICK, PROBE) for study in _planned(name)])
    if states != {CURRENT}:
        raise typer.Exit(1)


def _planned(name: str, missing_in_run: Sequence[str] = ()) -> list[PlannedStudy]:
    """The reference goes without a model that any of its runs could not download."""
    folder = REFERENCE / PROBE if name == PROBE else REFERENCE
    return planned_studies({"extends": name}, {*noted_missing(folder), *missing_in_run})


def _print_states(studies: list[PlannedStudy]) -> set[str]:
    """Print a line for each unit, and return the states that occur."""
    found = set()
    for study in studies:
        typer.echo(study.manifest.name)
        origins = stored_origins(REFERENCE / study.in_reference)
        for unit, state in study.states(REFERENCE).items():
            origin = described(origins[unit]) if state != MISSING and unit in origins else ""
            typer.echo(f"  {unit:<26} {state:<8} {origin}".rstrip())
            found.add(state)
    return found


if __name__ == "__main__":
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
