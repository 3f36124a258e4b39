rule write_table:
    input:
        unpack(lambda wildcards: SUMMARIES.table(wildcards.table).inputs),
    output:
        md=f"{RESULTS}/tables/{{table}}.md",
        csv=report(f"{RESULTS}/tables/{{table}}.csv", category="Tables"),
        tex=f"{RESULTS}/tables/{{table}}.tex",
    log:
        f"{RESULTS}/logs/tables/{{table}}.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=lambda wildcards: SUMMARIES.table(wildcards.table).params,
    script:
        "../scripts/write_table.py"


rule draw_figure:
    input:
        **SUMMARIES.figures().inputs,
    output:
        f"{RESULTS}/figures/{{figure}}.pdf",
        f"{RESULTS}/figures/{{figure}}.svg",
        report(f"{RESULTS}/figures/{{figure}}.png", category="Figures"),
    log:
        f"{RESULTS}/logs/figures/{{figure}}.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=SUMMARIES.figures().params,
    script:
        "../scripts/draw_figure.py"


rule write_report:
    input:
        **SUMMARIES.report().inputs,
        figures=expand(f"{RESULTS}/figures/{{figure}}.svg", figure=FIGURES),
    output:
        report(f"{RESULTS}/report.html", category="Summary"),
    log:
        f"{RESULTS}/logs/report.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=SUMMARIES.report().params,
    script:
        "../scripts/write_report.py"


use rule write_table as write_comparison with:
    input:
        unpack(lambda wildcards: SUMMARIES.comparison(wildcards.embedding).inputs),
    output:
        md=f"{RESULTS}/comparisons/{{embedding}}.md",
        csv=report(f"{RESULTS}/comparisons/{{embedding}}.csv", category="Tables"),
        tex=f"{RESULTS}/comparisons/{{embedding}}.tex",
    log:
        f"{RESULTS}/logs/comparisons/{{embedding}}.log",
    params:
        job=lambda wildcards: SUMMARIES.comparison(wildcards.embedding).params,
