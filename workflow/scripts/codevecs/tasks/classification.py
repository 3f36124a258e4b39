"""Source code classification."""

from codevecs.tasks.cnn import CNNTask


class Classification(CNNTask):
    """Kim's (2014) CNN names the problem that a program solves."""

    title = "Source code classification"
    metric = "accuracy"
    order = 4
