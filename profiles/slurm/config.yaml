# Add your own account and partition: --default-resources slurm_account=NAME slurm_partition=NAME
# If CPU and GPU jobs go to different partitions, leave slurm_partition out and add --slurm-partition-config FILE.
executor: slurm
jobs: 200
# The most that one job or group of jobs may have, and what downloads may have on this machine.
cores: 4
local-cores: 4
group-components: {short: 100, dataset: 4}
# Each attempt has twice the memory and time of the last, up to the config's `resources.ceiling`.
# It goes on from the last one's checkpoint.
retries: 2
keep-going: true
# Outputs are whole or absent, so a group that fails may keep those that its other jobs wrote.
keep-incomplete: true
latency-wait: 60
