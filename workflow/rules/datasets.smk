rule read_dataset:
    input:
        unpack(lambda wildcards: PLAN.dataset(wildcards.dataset).inputs),
    output:
        programs=f"{RESULTS}/datasets/{{dataset}}/programs.parquet",
        examples=f"{RESULTS}/datasets/{{dataset}}/examples.parquet",
        record=f"{RESULTS}/datasets/{{dataset}}/dataset.json",
    log:
        f"{RESULTS}/logs/datasets/{{dataset}}.read.log",
    benchmark:
        f"{RESULTS}/benchmarks/datasets/{{dataset}}.read.tsv"
    # A fault in the data should show before hours of training.
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=lambda wildcards: PLAN.dataset(wildcards.dataset).params,
    script:
        "../scripts/read_dataset.py"


rule encode_dataset:
    input:
        unpack(lambda wildcards: PLAN.encoding(wildcards.dataset).inputs),
    output:
        arrays=f"{RESULTS}/datasets/{{dataset}}/arrays.npz",
        vocabulary=f"{RESULTS}/datasets/{{dataset}}/vocabulary.parquet",
        problems=f"{RESULTS}/datasets/{{dataset}}/problems.csv",
    log:
        f"{RESULTS}/logs/datasets/{{dataset}}.encode.log",
    benchmark:
        f"{RESULTS}/benchmarks/datasets/{{dataset}}.encode.tsv"
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=lambda wildcards: PLAN.encoding(wildcards.dataset).params,
    script:
        "../scripts/encode_dataset.py"
