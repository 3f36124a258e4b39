rule extract_project:
    input:
        waits_for("corpus/projects/{project}"),
    output:
        "results/{study}/corpus/projects/{project}.json",
        directory("results/{study}/corpus/projects/{project}"),
    log:
        "results/{study}/logs/extract/{project}.log",
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    threads: CONFIG.threads.extract
    resources:
        **resources("extract"),
    params:
        job=job_of("corpus/projects/{project}"),
    script:
        "../scripts/run_job.py"


rule join_tokens:
    input:
        waits_for("corpus/tokens"),
    output:
        "results/{study}/corpus/tokens.json",
        "results/{study}/corpus/tokens.txt",
    log:
        "results/{study}/logs/join_tokens.log",
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources(SHORT),
    params:
        job=job_of("corpus/tokens"),
    script:
        "../scripts/run_job.py"


rule tokenise_corpus:
    input:
        waits_for("corpora/{corpus}/whole"),
    output:
        "results/{study}/corpora/{corpus}/whole.json",
        "results/{study}/corpora/{corpus}/whole.txt",
    log:
        "results/{study}/logs/corpora/{corpus}.tokenise.log",
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("extract"),
    params:
        job=job_of("corpora/{corpus}/whole"),
    script:
        "../scripts/run_job.py"


rule cut_corpus:
    input:
        waits_for("corpora/{corpus}/tokens"),
    output:
        "results/{study}/corpora/{corpus}/tokens.json",
        "results/{study}/corpora/{corpus}/tokens.txt",
    log:
        "results/{study}/logs/corpora/{corpus}.cut.log",
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources(SHORT),
    params:
        job=job_of("corpora/{corpus}/tokens"),
    script:
        "../scripts/run_job.py"
