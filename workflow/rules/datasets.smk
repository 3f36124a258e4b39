rule read_dataset:
    input:
        waits_for("datasets/{dataset}/dataset"),
    output:
        "results/{study}/datasets/{dataset}/dataset.json",
        "results/{study}/datasets/{dataset}/programs.parquet",
        "results/{study}/datasets/{dataset}/examples.parquet",
        "results/{study}/datasets/{dataset}/left_out.csv",
    log:
        "results/{study}/logs/datasets/{dataset}.read.log",
    # A fault in the data should show before hours of training.
    priority: 2
    group:
        "dataset"
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("dataset"),
    params:
        job=job_of("datasets/{dataset}/dataset"),
    script:
        "../scripts/run_job.py"


rule encode_dataset:
    input:
        waits_for("datasets/{dataset}/encoding"),
    output:
        "results/{study}/datasets/{dataset}/encoding.json",
        "results/{study}/datasets/{dataset}/arrays.npz",
        "results/{study}/datasets/{dataset}/vocabulary.parquet",
        "results/{study}/datasets/{dataset}/problems.csv",
    log:
        "results/{study}/logs/datasets/{dataset}.encode.log",
    group:
        "dataset"
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("dataset"),
    params:
        job=job_of("datasets/{dataset}/encoding"),
    script:
        "../scripts/run_job.py"
