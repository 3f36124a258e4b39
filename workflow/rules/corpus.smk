rule extract_project:
    input:
        unpack(lambda wildcards: plan(wildcards).extraction(wildcards.project).inputs),
    output:
        folder=directory("results/{study}/corpus/projects/{project}"),
    log:
        "results/{study}/logs/extract/{project}.log",
    benchmark:
        "results/{study}/benchmarks/extract/{project}.tsv"
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    threads: STUDY.threads["extract"]
    resources:
        **resources("extract"),
    params:
        job=lambda wildcards: plan(wildcards).extraction(wildcards.project).params,
    script:
        "../scripts/extract_project.py"


rule join_tokens:
    input:
        lambda wildcards: plan(wildcards).corpus(),
    output:
        text="results/{study}/corpus/tokens.txt",
    log:
        "results/{study}/logs/join_tokens.log",
    benchmark:
        "results/{study}/benchmarks/join_tokens.tsv"
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources(SHORT),
    params:
        after=lambda wildcards: plan(wildcards).text_params(),
    script:
        "../scripts/join_tokens.py"
