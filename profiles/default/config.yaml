# The default solver spends longer choosing among hundreds of ready cells than a short cell takes to run.
scheduler: greedy
# A job that was killed runs again, from its checkpoint.
rerun-incomplete: true
# Keys decide what is out of date, so a reinstall or a copied folder is no reason to run anything.
rerun-triggers: [mtime]
# Snakemake's lock outlasts a kill. The workflow takes one of its own, which ends with its process.
nolock: true
