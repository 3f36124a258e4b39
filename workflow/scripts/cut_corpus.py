from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.runtime.job import job
from codevecs.results.records import read_record
from codevecs.languages.corpora import documents, write_corpus

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    size = min(read_record(path)["tokens"] for path in snakemake.input.sizes)
    print(write_corpus(documents("text", [Path(snakemake.input.text)]), size, out["text"]), "tokens")
