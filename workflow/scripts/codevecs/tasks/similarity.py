"""Identifier similarity."""

from codevecs.tasks._untrained import UntrainedTask


class Similarity(UntrainedTask):
    """The cosine of two names' vectors is to follow how alike people find them."""

    title = "Identifier similarity"
    metric = "spearman"
    order = -4
