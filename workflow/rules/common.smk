# Snakemake runs a job whose input is newer than its output. This file is made anew for each run, and is an input of
# just the jobs that the schedule finds due. So keys decide what runs, and the times of other files do not.
Path(".snakemake").mkdir(exist_ok=True)
OUT_OF_DATE = NamedTemporaryFile(dir=".snakemake", prefix="out-of-date-")


def inputs_of(step):
    if not step.is_due:
        # These inputs only order the jobs that a user forces, so their times must not count.
        return [ancient(str(path)) for path in step.follows]
    inputs = list(map(str, step.follows))
    # Within a cluster job, Snakemake runs what it was sent to run.
    if not workflow.remote_exec:
        planned_at = os.path.getmtime(OUT_OF_DATE.name)
        for path in step.files:
            # A file from a machine whose clock is ahead would pass for new.
            if path.exists() and path.stat().st_mtime >= planned_at:
                os.utime(path, (planned_at - 10, planned_at - 10))
        inputs.append(os.path.relpath(OUT_OF_DATE.name))
    return inputs


@cache
def schedule():
    """The schedule, less the columns whose models cannot be had.

    The targets, and whether this is a real run, are not known while this file is read. They are when Snakemake first
    asks for a job's inputs, so every input function starts here.
    """
    if not workflow.is_main_process:
        missing = noted_missing(SCHEDULE.first.folder)
    elif workflow.executor_plugin is None or workflow.dryrun or workflow.touch:
        missing = still_missing(SCHEDULE)
    else:
        missing = fetch_models(SCHEDULE)
    SCHEDULE.go_without(missing)
    return SCHEDULE


def files_for(target):
    """The input function of a rule that only names files."""

    def files(wildcards):
        try:
            return list(map(str, files_of_target(schedule(), target)))
        except InputError as error:
            sys.exit(f"error: {error}")

    return files


def step_of(name, wildcards):
    try:
        return schedule().step(wildcards.study, name.format(**wildcards))
    except InputError as error:
        sys.exit(f"error: {error}")


def waits_for(name):
    """A rule's input function. `name` is that of its result or summary, with wildcards."""
    return lambda wildcards: inputs_of(step_of(name, wildcards))


def job_of(name):
    """A rule's parameter `job`, which its script runs."""
    return lambda wildcards: Parcel(lambda: step_of(name, wildcards).job)


def download_step(wildcards):
    return schedule().download_step(wildcards.download)


def resources(kind):
    """A rule's resources, from a key of the config's `resources` or from a function of the wildcards."""

    def amount(resource):
        def of_job(wildcards, attempt):
            job_needs = kind(wildcards) if callable(kind) else needs(CONFIG, kind)
            return job_needs.on(resource, attempt)

        return of_job

    return {resource: amount(resource) for resource in ("mem_mb", "runtime", "gpu", "gpu_slots")}


def needs_of_embedding(wildcards):
    return embedding_needs(CONFIG, SCHEDULE.studies[wildcards.study].plan.study.columns[wildcards.embedding])


def cell_of(wildcards):
    return SCHEDULE.studies[wildcards.study].plan.cells[f"{wildcards.dataset}/{wildcards.embedding}"]


def cell_inputs(wildcards):
    # Snakemake does not pass --keep-going into a cluster job, where one failed cell would stop the rest of its group.
    # That setting does not exist yet when this file is read, and does when jobs are planned.
    if workflow.remote_exec:
        workflow.execution_settings.keep_going = True
    return inputs_of(step_of("cells/{dataset}/{embedding}/seed{seed}", wildcards))


def cell_group(wildcards):
    return SHORT if cell_of(wildcards).is_short else None


def start_run():
    try:
        if earlier := SCHEDULE.start():
            folder = SCHEDULE.first.folder
            DISPLAY.say_twice(f"{folder} held results of other settings, data or code. They are kept in {earlier}.")
    except InputError as error:
        sys.exit(f"error: {error}")
