import gc
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import pandas as pd
import typer

from benchmarks import corpus, networks, scale
from benchmarks.timing import Result, Setup
from codevecs.planning.loading import load_study
from codevecs.io.home import HOME
from codevecs.planning.study import project_name
from codevecs.planning.plan import Plan

CASES = {
    case.__name__: case
    for case in (
        *(corpus.extract, corpus.path_skipgram, corpus.glove, corpus.word2vec),
        *(networks.textcnn_128, networks.textcnn_768, networks.astnn, networks.authorship, networks.seq2seq),
        networks.naming,
    )
}
CONFIG = str(Path(__file__).with_name("study.yaml"))
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Peer = Annotated[Path | None, typer.Option(exists=True, resolve_path=True)]


def _build(targets: list[str]) -> None:
    command = ["-m", "snakemake", *targets, "-s", HOME / "Snakefile", "--cores", "all", "--config", f"extends={CONFIG}"]
    subprocess.run([sys.executable, *map(str, command), "--quiet", "rules", "host"], check=True)


def _save(frame: pd.DataFrame, name: str) -> None:
    frame.to_csv(f"results/{name}.csv", index=False, float_format="%.4g")
    typer.echo(f"\nresults/{name}.csv\n{frame.to_string(index=False, na_rep='', float_format='{:.4g}'.format)}")


def save(results: list[Result]) -> None:
    frame = pd.DataFrame(map(asdict, results))
    frame["ratio"] = frame["baseline_s"] / frame["ours_s"]
    _save(frame[["case", "baseline", "ours_s", "baseline_s", "ratio"]], "benchmarks")
    _save(frame.loc[frame["check"] != "", ["case", "check", "ours", "theirs"]], "benchmark-checks")
    if wrong := [result.case for result in results if not result.agrees]:
        sys.exit(f"error: these cases do not give their baseline's result: {', '.join(wrong)}.")


@app.command()
def cases(
    names: Annotated[list[str] | None, typer.Argument(help=f"All if left out: {', '.join(CASES)}.")] = None,
    code2vec: Peer = None,
    glove: Peer = None,
    astnn: Peer = None,
    device: str = "cpu",
) -> None:
    """Time each case beside its baseline. The peers are JavaExtractor's jar, GloVe's build folder, and a checkout."""
    if unknown := set(names or ()) - CASES.keys():
        raise typer.BadParameter(f"{', '.join(sorted(unknown))} is not among {', '.join(CASES)}.")
    study = load_study({"extends": CONFIG})
    arrays = [f"results/{part.name}/datasets/{row}/arrays.npz" for part in study.parts().values() for row in part.rows]
    _build([f"results/{study.name}/corpus/tokens.txt", *arrays])
    gc.set_threshold(500_000)  # as in a job
    results = []
    for name in names or CASES:
        with TemporaryDirectory() as work:
            for result in CASES[name](Setup(Plan(study), Path(work), device, 1, code2vec, glove, astnn)):
                typer.echo(f"{result.case}: {result.ours_s:.3g} s against {result.baseline_s:.3g} s")
                results.append(result)
    save(results)


@app.command("scale")
def at_scale() -> None:
    """Time the corpus's stages on a tenth of the corpus and on all of it."""
    plan = Plan(load_study({"extends": CONFIG}))
    jobs = [plan.extraction(project_name(project)) for project in plan.study.corpus["projects"]]
    _build([source for job in jobs for source in job.inputs["sources"]])
    with TemporaryDirectory() as work:
        rows = list(scale.measure([Path(job.params["files"]["project"]) for job in jobs], Path(work)))
    _save(pd.DataFrame(rows, columns=["stage", "share", "tokens", "threads", "seconds", "peak_mb"]), "scale")


if __name__ == "__main__":
    app()
