"""Method name search."""

from codevecs.tasks._untrained import UntrainedTask


class NameSearch(UntrainedTask):
    """A method's name is to find its body, in which the name is masked."""

    title = "Method name search"
    metric = "mrr"
    order = -2
    held_out_of_corpus = True
