rule write_table:
    input:
        waits_for("tables/{table}"),
    output:
        "results/{study}/tables/{table}.md",
        report("results/{study}/tables/{table}.csv", category="Tables"),
        "results/{study}/tables/{table}.tex",
    log:
        "results/{study}/logs/tables/{table}.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=job_of("tables/{table}"),
    script:
        "../scripts/run_job.py"


rule write_comparison:
    input:
        waits_for("comparisons/{embedding}"),
    output:
        "results/{study}/comparisons/{embedding}.md",
        report("results/{study}/comparisons/{embedding}.csv", category="Tables"),
        "results/{study}/comparisons/{embedding}.tex",
    log:
        "results/{study}/logs/comparisons/{embedding}.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=job_of("comparisons/{embedding}"),
    script:
        "../scripts/run_job.py"


rule draw_figure:
    input:
        waits_for("figures/{figure}"),
    output:
        "results/{study}/figures/{figure}.pdf",
        "results/{study}/figures/{figure}.svg",
        report("results/{study}/figures/{figure}.png", category="Figures"),
    log:
        "results/{study}/logs/figures/{figure}.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=job_of("figures/{figure}"),
    script:
        "../scripts/run_job.py"


rule write_report:
    input:
        waits_for("report"),
    output:
        report("results/{study}/report.html", category="Summary"),
    log:
        "results/{study}/logs/report.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=job_of("report"),
    script:
        "../scripts/run_job.py"
