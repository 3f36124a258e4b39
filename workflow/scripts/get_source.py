from typing import TYPE_CHECKING

from codevecs.runtime.job import job
from codevecs.results.records import write_record
from codevecs.io.downloads import download

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    source = snakemake.params.job["source"]
    if "generated" in source:
        from codevecs.sample.generate import generate

        generate(out["folder"], source["generated"])
        write_record(out["record"], source)
    else:
        write_record(out["record"], source | download(snakemake.wildcards.source, source, out["folder"]))
