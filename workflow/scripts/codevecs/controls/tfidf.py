"""A linear model on the TF-IDF weights of the tokens that the task's model sees."""

from sklearn.svm import LinearSVC

from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.linear import logistic_regression, tfidf


def run(trial: Trial) -> Outcome:
    features, labels = tfidf(trial.data, normalise=True), trial.data.examples["label"]
    if set(labels) == {0, 1}:
        return logistic_regression(trial, features, balanced=True, scale=False)
    training, test = trial.data.split("train"), trial.data.split("test")
    model = LinearSVC(random_state=trial.seed).fit(features[training], labels.iloc[training])
    return Outcome(trial.predictions(test, prediction=model.predict(features[test])))
