rule read_dataset:
    input:
        unpack(lambda wildcards: plan(wildcards).dataset(wildcards.dataset).inputs),
    output:
        programs="results/{study}/datasets/{dataset}/programs.parquet",
        examples="results/{study}/datasets/{dataset}/examples.parquet",
        record="results/{study}/datasets/{dataset}/dataset.json",
    log:
        "results/{study}/logs/datasets/{dataset}.read.log",
    benchmark:
        "results/{study}/benchmarks/datasets/{dataset}.read.tsv"
    # A fault in the data should show before hours of training.
    priority: 2
    group:
        "dataset"
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("dataset"),
    params:
        job=lambda wildcards: plan(wildcards).dataset(wildcards.dataset).params,
    script:
        "../scripts/read_dataset.py"


rule encode_dataset:
    input:
        unpack(lambda wildcards: plan(wildcards).encoding(wildcards.dataset).inputs),
    output:
        arrays="results/{study}/datasets/{dataset}/arrays.npz",
        vocabulary="results/{study}/datasets/{dataset}/vocabulary.parquet",
        problems="results/{study}/datasets/{dataset}/problems.csv",
    log:
        "results/{study}/logs/datasets/{dataset}.encode.log",
    benchmark:
        "results/{study}/benchmarks/datasets/{dataset}.encode.tsv"
    group:
        "dataset"
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("dataset"),
    params:
        job=lambda wildcards: plan(wildcards).encoding(wildcards.dataset).params,
    script:
        "../scripts/encode_dataset.py"
