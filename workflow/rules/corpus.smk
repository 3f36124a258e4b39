rule extract_project:
    input:
        unpack(lambda wildcards: PLAN.extraction(wildcards.project).inputs),
    output:
        directory(f"{RESULTS}/corpus/projects/{{project}}"),
    log:
        f"{RESULTS}/logs/extract/{{project}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/extract/{{project}}.tsv"
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    threads: STUDY.threads["extract"]
    params:
        job=lambda wildcards: PLAN.extraction(wildcards.project).params,
    script:
        "../scripts/extract_project.py"


rule join_tokens:
    input:
        PLAN.corpus(),
    output:
        f"{RESULTS}/corpus/tokens.txt",
    log:
        f"{RESULTS}/logs/join_tokens.log",
    benchmark:
        f"{RESULTS}/benchmarks/join_tokens.tsv"
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    script:
        "../scripts/join_tokens.py"
