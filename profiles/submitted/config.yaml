# For the Snakemake that runs inside a cluster job, which is not passed --keep-going. workflow/Snakefile selects this.
# Without it, one failed cell would stop the rest of its group.
keep-going: true
