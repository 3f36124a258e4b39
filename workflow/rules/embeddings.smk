rule make_embedding:
    input:
        unpack(lambda wildcards: PLAN.embedding(wildcards.embedding).inputs),
    output:
        vectors=f"{RESULTS}/embeddings/{{embedding}}.bin",
        subwords=directory(f"{RESULTS}/embeddings/{{embedding}}.subwords"),
        record=f"{RESULTS}/embeddings/{{embedding}}.json",
    log:
        f"{RESULTS}/logs/embeddings/{{embedding}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/embeddings/{{embedding}}.tsv"
    # Every cell of a column waits for this job.
    priority: 1
    conda:
        "../../envs/codevecs.yaml"
    threads: STUDY.threads["embedding"]
    params:
        job=lambda wildcards: PLAN.embedding(wildcards.embedding).params,
    script:
        "../scripts/make_embedding.py"
