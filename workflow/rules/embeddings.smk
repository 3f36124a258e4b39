rule make_embedding:
    input:
        waits_for("embeddings/{embedding}"),
    output:
        "results/{study}/embeddings/{embedding}.json",
        "results/{study}/embeddings/{embedding}.bin",
        directory("results/{study}/embeddings/{embedding}.subwords"),
    log:
        "results/{study}/logs/embeddings/{embedding}.log",
    # Every cell of a column waits for this job.
    priority: 1
    conda:
        "../../envs/codevecs.yaml"
    threads: embedding_threads(CONFIG)
    resources:
        **resources(needs_of_embedding),
    params:
        job=job_of("embeddings/{embedding}"),
    script:
        "../scripts/run_job.py"
