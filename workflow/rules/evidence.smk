rule write_data:
    input:
        waits_for("{data}"),
    output:
        report("results/{study}/{data}.csv", category="Data"),
    log:
        "results/{study}/logs/{data}.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=job_of("{data}"),
    script:
        "../scripts/run_job.py"


rule measure_leakage:
    input:
        waits_for("leakage"),
    output:
        "results/{study}/leakage.json",
        report("results/{study}/leakage.csv", category="Data"),
    log:
        "results/{study}/logs/leakage.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=job_of("leakage"),
    script:
        "../scripts/run_job.py"


rule find_neighbours:
    input:
        waits_for("neighbours"),
    output:
        "results/{study}/neighbours.json",
        report("results/{study}/neighbours.csv", category="Data"),
    log:
        "results/{study}/logs/neighbours.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=job_of("neighbours"),
    script:
        "../scripts/run_job.py"
