"""Clone retrieval."""

from codevecs.tasks._untrained import UntrainedTask


class Retrieval(UntrainedTask):
    """A program is to find the others that solve its problem."""

    title = "Clone retrieval"
    metric = "map_at_r"
    order = -1
