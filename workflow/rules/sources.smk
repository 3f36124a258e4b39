rule get_source:
    output:
        directory("resources/{source}-{digest}"),
    log:
        "resources/logs/{source}-{digest}.log",
    # A source that cannot be had should stop the run before hours of training.
    priority: 3
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=lambda wildcards: PLAN.source(wildcards.source).params,
    script:
        "../scripts/get_source.py"
