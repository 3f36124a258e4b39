# For other schedulers. This submit command is for PBS Pro: copy the folder and change it for yours.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu} -l walltime={resources.runtime}:00
cluster-generic-cancel-cmd: qdel
# Without a status command, Snakemake does not learn of a job that the scheduler has killed.
# cluster-generic-status-cmd: a program that takes a job's id and prints success, failed or running
jobs: 200
# The rest is as in profiles/slurm, which gives the reasons.
cores: 4
local-cores: 4
group-components: {short: 100, dataset: 4}
retries: 2
keep-going: true
keep-incomplete: true
latency-wait: 60
