from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.runtime.job import job
from codevecs.results.records import write_record
from codevecs.languages.corpora import documents, write_corpus

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    params = snakemake.params.job
    projects, fill = ([Path(params["files"][name]) for name in params[key]] for key in ("projects", "fill"))
    count = write_corpus(documents(params["language"], projects, fill, params["without"]), params["size"], out["text"])
    write_record(out["record"], {"language": params["language"], "tokens": count})
