from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.study.job import job
from codevecs.study.records import read_record
from codevecs.syntax.corpora import documents, write_corpus

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    size = min(read_record(path)["tokens"] for path in snakemake.input.sizes)
    print(write_corpus(documents("text", [Path(snakemake.input.text)]), size, out["text"]), "tokens")
