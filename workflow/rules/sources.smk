rule get_source:
    output:
        folder=directory("resources/{source}-{digest}"),
        record="resources/records/{source}-{digest}.json",
    log:
        "resources/logs/{source}-{digest}.log",
    # A source that cannot be had should stop the run before hours of training.
    priority: 3
    # A cluster's nodes may have no network.
    localrule: True
    conda:
        "../../envs/codevecs.yaml"
    params:
        job=lambda wildcards: SOURCES[wildcards.source].download(wildcards.source).params,
    script:
        "../scripts/get_source.py"


rule fetch:
    input:
        [root for plan in PLANS.values() for root in plan.downloads()],
    localrule: True
