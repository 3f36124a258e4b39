"""Logging statement prediction."""

from codevecs.tasks.cnn import ClassWeights, CNNTask


class Logging(CNNTask):
    """Kim's (2014) CNN says whether a method should log."""

    title = "Logging statement prediction"
    metric = "balanced_accuracy"
    order = 5

    class_weights: ClassWeights = "balanced"
