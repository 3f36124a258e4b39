from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.analysis.report import naming_section, page
from codevecs.analysis.results import Results
from codevecs.planning.loading import load_study
from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    *_, study = load_study(snakemake.config).parts().values()
    figures = {Path(path).stem: Path(path) for path in snakemake.input.figures}
    section = naming_section(Results(study, dict(snakemake.input.items())), figures)
    out["section"].write_text(section, encoding="utf-8")
    out["page"].write_text(page(study, section), encoding="utf-8")
