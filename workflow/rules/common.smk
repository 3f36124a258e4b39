def plan(wildcards):
    return PLANS[wildcards.study]


def summaries(wildcards):
    return SUMMARIES[wildcards.study]


def resources(needs_of):
    """A rule's resources, from a key of the config's `resources` or from a function of the wildcards."""

    def amount(resource):
        def of_job(wildcards, attempt):
            found = needs_of(wildcards) if callable(needs_of) else needs(STUDY, needs_of)
            return found.on(resource, attempt)

        return of_job

    return {resource: amount(resource) for resource in ("mem_mb", "runtime", "gpu", "gpu_slots")}


def cell_inputs(wildcards):
    # Snakemake does not pass --keep-going into a cluster job, where one failed cell would stop the rest of its group.
    # That setting does not exist yet when this file is read, and does when jobs are planned.
    if workflow.remote_exec:
        workflow.execution_settings.keep_going = True
    return plan(wildcards).cell(wildcards.dataset, wildcards.embedding).inputs


def needs_of_cell(wildcards):
    return cell_needs(plan(wildcards).study, wildcards.dataset, wildcards.embedding)


def cell_group(wildcards):
    return SHORT if is_short(plan(wildcards).study, wildcards.dataset, wildcards.embedding) else None


def naming_section(wildcards):
    """The report has it once the second paper has been built, or is being built."""
    section = f"{RESULTS}/naming/section.html"
    wanted = STUDY.naming and ("naming" in workflow.dag_settings.targets or Path(section).exists())
    return {"naming": section} if wanted else {}


def naming_results(wildcards):
    if not STUDY.naming:
        sys.exit(f"error: the study {STUDY.name} has no `naming` in its config.")
    tables = [f"tables/{table}.md" for table in NamingSummaries.TABLES]
    return [f"{RESULTS}/naming/{name}" for name in ("scores.csv", "report.html", *tables)]
