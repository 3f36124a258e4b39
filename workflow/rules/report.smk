rule write_table:
    input:
        unpack(lambda wildcards: summaries(wildcards).table(wildcards.table).inputs),
    output:
        md="results/{study}/tables/{table}.md",
        csv=report("results/{study}/tables/{table}.csv", category="Tables"),
        tex="results/{study}/tables/{table}.tex",
    log:
        "results/{study}/logs/tables/{table}.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=lambda wildcards: summaries(wildcards).table(wildcards.table).params,
    script:
        "../scripts/write_table.py"


rule draw_figure:
    input:
        unpack(lambda wildcards: summaries(wildcards).figures().inputs),
    output:
        pdf="results/{study}/figures/{figure}.pdf",
        svg="results/{study}/figures/{figure}.svg",
        png=report("results/{study}/figures/{figure}.png", category="Figures"),
    log:
        "results/{study}/logs/figures/{figure}.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=lambda wildcards: summaries(wildcards).figures().params,
    script:
        "../scripts/draw_figure.py"


rule write_report:
    input:
        unpack(naming_section),
        **MAIN.report().inputs,
        figures=expand(f"{RESULTS}/figures/{{figure}}.svg", figure=MAIN.FIGURES),
    output:
        page=report(f"{RESULTS}/report.html", category="Summary"),
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=MAIN.report().params,
    script:
        "../scripts/write_report.py"


use rule write_table as write_comparison with:
    input:
        unpack(lambda wildcards: summaries(wildcards).comparison(wildcards.embedding).inputs),
    output:
        md="results/{study}/comparisons/{embedding}.md",
        csv=report("results/{study}/comparisons/{embedding}.csv", category="Tables"),
        tex="results/{study}/comparisons/{embedding}.tex",
    log:
        "results/{study}/logs/comparisons/{embedding}.log",
    params:
        job=lambda wildcards: summaries(wildcards).comparison(wildcards.embedding).params,
