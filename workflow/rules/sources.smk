rule get_source:
    input:
        lambda wildcards: inputs_of(download_step(wildcards)),
    output:
        touch("resources/records/{download}.done"),
    log:
        "resources/logs/{download}.log",
    # A source that cannot be had should stop the run before hours of training.
    priority: 3
    # A cluster's nodes may have no network.
    localrule: True
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=lambda wildcards: Parcel(lambda: download_step(wildcards).job),
    script:
        "../scripts/run_job.py"
