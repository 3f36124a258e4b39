# Two limits that a rule's own resources cannot express: on a group of jobs, and on the jobs that share a GPU.
from snakemake.resources import GroupResources

CEILING = ceiling(CONFIG)
add_up_group = GroupResources.basic_layered


def add_up_group_within_ceiling(toposorted_jobs, constraints, **options):
    """A group asks for the sum of its members' needs, and Snakemake has no option that limits a sum of times.

    Members take turns if their memory does not fit. A group that runs out of time keeps what it has finished.
    """
    limits = constraints.copy()
    limits["mem_mb"] = min(CEILING["mem_mb"], constraints.get("mem_mb").value or CEILING["mem_mb"])
    total = add_up_group(toposorted_jobs, limits, **options)
    return total | {"runtime": min(total["runtime"], CEILING["runtime"])}


GroupResources.basic_layered = add_up_group_within_ceiling
if workflow.remote_exec:
    # This is the Snakemake that runs a group's members on a node. Nothing else tells it how much memory it has.
    workflow.global_resources.setdefault("mem_mb", CEILING["mem_mb"])


def limit_jobs_on_cards(cards):
    """For a local run that has started. `--resources gpu_slots=N` sets another limit."""
    if cards and "gpu_slots" not in workflow.scheduler.global_resources:
        workflow.scheduler.global_resources["gpu_slots"] = JOBS_PER_CARD * cards
        workflow.register_resource("gpu_slots", JOBS_PER_CARD * cards)
        logger.info(f"GPUs: {cards}. At most {JOBS_PER_CARD * cards} neural jobs run at once.")
