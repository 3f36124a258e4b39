rule score_cell:
    input:
        unpack(cell_inputs),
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
        **resources(needs_of_cell),
    params:
        job=lambda wildcards: plan(wildcards).cell(wildcards.dataset, wildcards.embedding).params,
    script:
        "../scripts/score_cell.py"
