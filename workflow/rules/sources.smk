rule get_source:
    output:
        directory("resources/{source}-{digest}"),
    log:
        "resources/logs/{source}-{digest}.log",
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=lambda wildcards: PLAN.source(wildcards.source).params,
    script:
        "../scripts/get_source.py"
