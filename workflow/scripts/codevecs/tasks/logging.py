"""Logging statement prediction."""

from codevecs.tasks.classification import Classification, ClassWeights


class Logging(Classification):
    """Kim's (2014) CNN says whether a method should log."""

    title = "Logging statement prediction"
    metric = "balanced_accuracy"
    steady_metric = "auc"
    order = 5

    class_weights: ClassWeights = "balanced"
