rule score_cell:
    input:
        unpack(lambda wildcards: plan(wildcards).cell(wildcards.dataset, wildcards.embedding).inputs),
    output:
        record="results/{study}/cells/{dataset}/{embedding}/seed{seed}.json",
        predictions="results/{study}/cells/{dataset}/{embedding}/seed{seed}.parquet",
    log:
        "results/{study}/logs/cells/{dataset}/{embedding}/seed{seed}.log",
    benchmark:
        "results/{study}/benchmarks/cells/{dataset}/{embedding}/seed{seed}.tsv"
    group:
        cell_group
    conda:
        "../../envs/codevecs.yaml"
    threads: STUDY.threads["cell"]
    resources:
        **resources(lambda wildcards: cell_needs(plan(wildcards).study, wildcards.dataset, wildcards.embedding)),
    params:
        job=lambda wildcards: plan(wildcards).cell(wildcards.dataset, wildcards.embedding).params,
    script:
        "../scripts/score_cell.py"
