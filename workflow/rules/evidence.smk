rule write_scores:
    input:
        unpack(lambda wildcards: summaries(wildcards).scores().inputs),
    output:
        table=report("results/{study}/scores.csv", category="Data"),
    log:
        "results/{study}/logs/scores.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=lambda wildcards: summaries(wildcards).scores().params,
    script:
        "../scripts/write_scores.py"


rule write_intervals:
    input:
        **MAIN.intervals().inputs,
    output:
        table=report(f"{RESULTS}/intervals.csv", category="Data"),
    log:
        f"{RESULTS}/logs/intervals.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=MAIN.intervals().params,
    script:
        "../scripts/write_intervals.py"


rule measure_leakage:
    input:
        **MAIN.leakage().inputs,
    output:
        table=report(f"{RESULTS}/leakage.csv", category="Data"),
    log:
        f"{RESULTS}/logs/leakage.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=MAIN.leakage().params,
    script:
        "../scripts/measure_leakage.py"


rule find_neighbours:
    input:
        **MAIN.neighbours().inputs,
    output:
        table=report(f"{RESULTS}/neighbours.csv", category="Data"),
    log:
        f"{RESULTS}/logs/neighbours.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=MAIN.neighbours().params,
    script:
        "../scripts/find_neighbours.py"
