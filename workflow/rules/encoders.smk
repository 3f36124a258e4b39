rule encode_texts:
    input:
        waits_for("outputs/{dataset}/{embedding}"),
    output:
        "results/{study}/outputs/{dataset}/{embedding}.json",
        "results/{study}/outputs/{dataset}/{embedding}.npy",
    log:
        "results/{study}/logs/outputs/{dataset}/{embedding}.log",
    priority: 1
    conda:
        "../../envs/codevecs.yaml"
    threads: CONFIG.threads.embedding
    resources:
        **resources(needs_of_embedding),
    params:
        job=job_of("outputs/{dataset}/{embedding}"),
    script:
        "../scripts/run_job.py"
