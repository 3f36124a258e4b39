rule write_scores:
    input:
        **SUMMARIES.scores().inputs,
    output:
        report(f"{RESULTS}/scores.csv", category="Data"),
    log:
        f"{RESULTS}/logs/scores.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=SUMMARIES.scores().params,
    script:
        "../scripts/write_scores.py"


rule write_intervals:
    input:
        **SUMMARIES.intervals().inputs,
    output:
        report(f"{RESULTS}/intervals.csv", category="Data"),
    log:
        f"{RESULTS}/logs/intervals.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=SUMMARIES.intervals().params,
    script:
        "../scripts/write_intervals.py"


rule measure_leakage:
    input:
        **SUMMARIES.leakage().inputs,
    output:
        report(f"{RESULTS}/leakage.csv", category="Data"),
    log:
        f"{RESULTS}/logs/leakage.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=SUMMARIES.leakage().params,
    script:
        "../scripts/measure_leakage.py"


rule find_neighbours:
    input:
        **SUMMARIES.neighbours().inputs,
    output:
        report(f"{RESULTS}/neighbours.csv", category="Data"),
    log:
        f"{RESULTS}/logs/neighbours.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=SUMMARIES.neighbours().params,
    script:
        "../scripts/find_neighbours.py"
