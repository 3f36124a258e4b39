"""Code search."""

from codevecs.datasets.views.texts import Texts
from codevecs.tasks._untrained import UntrainedTask


class Search(UntrainedTask):
    """A query in words is to find its code."""

    title = "Code search"
    metric = "mrr"
    order = -3

    encoding: Texts = Texts(comments=True)
    """What an embedding sees of a program."""
