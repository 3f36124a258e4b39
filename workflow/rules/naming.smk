rule tokenise_corpus:
    input:
        unpack(lambda wildcards: plan(wildcards).corpus_text(wildcards.corpus).inputs),
    output:
        text="results/{study}/corpora/{corpus}/whole.txt",
        record="results/{study}/corpora/{corpus}/whole.json",
    log:
        "results/{study}/logs/corpora/{corpus}.tokenise.log",
    benchmark:
        "results/{study}/benchmarks/corpora/{corpus}.tsv"
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("extract"),
    params:
        job=lambda wildcards: plan(wildcards).corpus_text(wildcards.corpus).params,
    script:
        "../scripts/tokenise_corpus.py"


rule cut_corpus:
    input:
        text=rules.tokenise_corpus.output.text,
        sizes=lambda wildcards: plan(wildcards).corpus_sizes(),
    output:
        text="results/{study}/corpora/{corpus}/tokens.txt",
    log:
        "results/{study}/logs/corpora/{corpus}.cut.log",
    priority: 2
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources(SHORT),
    params:
        after=lambda wildcards: plan(wildcards).text_params(wildcards.corpus),
    script:
        "../scripts/cut_corpus.py"


rule write_naming_report:
    input:
        unpack(lambda wildcards: SUMMARIES[f"{STUDY.name}/naming"].report().inputs),
        figures=expand(f"{RESULTS}/naming/figures/{{figure}}.svg", figure=NamingSummaries.FIGURES),
    output:
        page=report(f"{RESULTS}/naming/report.html", category="Summary"),
        section=f"{RESULTS}/naming/section.html",
    log:
        f"{RESULTS}/naming/logs/report.log",
    conda:
        "../../envs/codevecs.yaml"
    resources:
        **resources("summary"),
    params:
        job=lambda wildcards: SUMMARIES[f"{STUDY.name}/naming"].report().params,
    script:
        "../scripts/write_naming_report.py"


rule naming:
    input:
        naming_results,
    localrule: True
