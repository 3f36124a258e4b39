rule make_embedding:
    input:
        unpack(lambda wildcards: plan(wildcards).embedding(wildcards.embedding).inputs),
    output:
        vectors="results/{study}/embeddings/{embedding}.bin",
        subwords=directory("results/{study}/embeddings/{embedding}.subwords"),
        record="results/{study}/embeddings/{embedding}.json",
    log:
        "results/{study}/logs/embeddings/{embedding}.log",
    benchmark:
        "results/{study}/benchmarks/embeddings/{embedding}.tsv"
    # Every cell of a column waits for this job.
    priority: 1
    conda:
        "../../envs/codevecs.yaml"
    threads: PLAN.threads("embedding")
    resources:
        **resources(lambda wildcards: embedding_needs(plan(wildcards).study, wildcards.embedding)),
    params:
        job=lambda wildcards: plan(wildcards).embedding(wildcards.embedding).params,
    script:
        "../scripts/make_embedding.py"
