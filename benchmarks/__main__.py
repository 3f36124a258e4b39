"""The commands behind `make bench` and `make bench-scale`. The first run downloads and prepares the data."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import pandas as pd
import typer

from benchmarks import embeddings, extraction, networks, scale, search
from benchmarks.inputs import Peers, Setup
from benchmarks.results import Result, save, write_table
from codevecs.errors import InputError
from codevecs.planning.loading import load_studies
from codevecs.planning.plan import Plan
from codevecs.results.workspace import Workspace
from codevecs.runtime.job import collect_garbage_rarely, keep_freed_memory
from codevecs.training.backend import denormals_flushed

CASES = {
    "extract": extraction.extract,
    "path_skipgram": embeddings.path_skipgram,
    "glove": embeddings.glove,
    "word2vec": embeddings.word2vec,
    "textcnn_128": networks.textcnn_128,
    "textcnn_768": networks.textcnn_768,
    "astnn": networks.astnn,
    "authorship": networks.authorship,
    "seq2seq": networks.seq2seq,
    "naming": networks.naming,
    "search_table": search.search_table,
    "search_encoder": search.search_encoder,
}
CONFIG = Path(__file__).with_name("study.yaml")

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _peer(description: str) -> typer.models.OptionInfo:
    return typer.Option(exists=True, resolve_path=True, help=description)


def _plans() -> list[Plan]:
    return [Plan(study, Workspace()) for study in load_studies({"extends": str(CONFIG)})]


@app.command()
def cases(
    names: Annotated[list[str] | None, typer.Argument(help=f"All if left out: {', '.join(CASES)}.")] = None,
    code2vec: Annotated[Path | None, _peer("The jar of tech-srl/code2vec's JavaExtractor.")] = None,
    glove: Annotated[Path | None, _peer("The build folder of stanfordnlp/GloVe.")] = None,
    astnn: Annotated[Path | None, _peer("A checkout of zhangj111/astnn.")] = None,
    mteb: Annotated[Path | None, typer.Option(exists=True, help="A Python that has the package mteb.")] = None,
    device: Annotated[str, typer.Option(help="Where the networks run: cpu, cuda or cuda:N.")] = "cpu",
    cuda_graphs: Annotated[bool, typer.Option(help="On a GPU, whether our steps are recorded and replayed.")] = True,
) -> None:
    """Time each case beside its baseline, and fail if the two sides' results disagree."""
    if unknown := set(names or ()) - CASES.keys():
        raise typer.BadParameter(f"{', '.join(sorted(unknown))} is not among {', '.join(CASES)}.")
    plans = _plans()
    results: list[Result] = []
    for name in names or CASES:
        # Training flushes denormal numbers, so the baselines' steps do too.
        with TemporaryDirectory() as scratch, denormals_flushed():
            setup = Setup(plans, Path(scratch), Peers(code2vec, glove, astnn, mteb), device, cuda_graphs=cuda_graphs)
            for result in CASES[name](setup):
                typer.echo(result)
                results.append(result)
    save(results)
    if failed := [result.case for result in results if result.failed]:
        sys.exit(f"error: these cases do not give their baseline's result: {', '.join(failed)}.")


@app.command("scale")
def at_scale() -> None:
    """Time the corpus's stages on a tenth of the corpus and on all of it."""
    with TemporaryDirectory() as scratch:
        projects = Setup(_plans(), Path(scratch)).java_projects()
        write_table(pd.DataFrame(scale.measure(projects, Path(scratch))), "scale")


if __name__ == "__main__":
    # Both sides run as a job does.
    collect_garbage_rarely()
    keep_freed_memory()
    try:
        app()
    except InputError as error:
        sys.exit(f"error: {error}")
