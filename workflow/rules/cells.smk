# A long run is a job of its own. The job of a short run also makes the other unfinished runs of its cell.
rule score_cell:
    input:
        cell_inputs,
    output:
        "results/{study}/cells/{dataset}/{embedding}/seed{seed}.json",
        "results/{study}/cells/{dataset}/{embedding}/seed{seed}.parquet",
    log:
        "results/{study}/logs/cells/{dataset}/{embedding}/seed{seed}.log",
    group:
        cell_group
    conda:
        "../../envs/codevecs.yaml"
    threads: CONFIG.threads.cell
    resources:
        **resources(lambda wildcards: cell_needs(CONFIG, cell_of(wildcards))),
    params:
        job=job_of("cells/{dataset}/{embedding}/seed{seed}"),
    script:
        "../scripts/run_job.py"
