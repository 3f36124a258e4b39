rule score_cell:
    input:
        unpack(lambda wildcards: PLAN.cell(wildcards.dataset, wildcards.embedding).inputs),
    output:
        record=f"{RESULTS}/cells/{{dataset}}/{{embedding}}/seed{{seed}}.json",
        predictions=f"{RESULTS}/cells/{{dataset}}/{{embedding}}/seed{{seed}}.parquet",
    log:
        f"{RESULTS}/logs/cells/{{dataset}}/{{embedding}}/seed{{seed}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/cells/{{dataset}}/{{embedding}}/seed{{seed}}.tsv"
    conda:
        "../../envs/codevecs.yaml"
    threads: STUDY.threads["cell"]
    params:
        job=lambda wildcards: PLAN.cell(wildcards.dataset, wildcards.embedding).params,
    script:
        "../scripts/score_cell.py"
