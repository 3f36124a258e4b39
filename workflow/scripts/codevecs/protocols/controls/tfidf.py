"""TF-IDF weights of what the task's model sees: a linear model on them or, for comments, the nearest neighbour."""

from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import LinearSVC

from codevecs.datasets.encoded import Encoded
from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.linear import count_matrix, logistic_regression, tfidf


def _counts(data: Encoded) -> sparse.csr_matrix:
    """Of each program's symbols, in whichever view the task has."""
    arrays, symbols = data.arrays, len(data.vocabulary)
    if "nodes" in arrays:
        return count_matrix(arrays["programs"], len(arrays["nodes"])) @ count_matrix(arrays["nodes"], symbols)
    return count_matrix(arrays["source" if "source" in arrays else "tokens"], symbols)


def run(trial: Trial) -> Outcome:
    examples, weights = trial.data.examples, tfidf(_counts(trial.data), trial.data, sublinear_tf=True)
    features = weights[examples["program"].to_numpy()]
    if "other" in examples:
        other = weights[examples["other"].to_numpy()]
        shared = features.multiply(other)
        features = sparse.hstack([abs(features - other), shared, sparse.csr_matrix(shared.sum(axis=1))], format="csr")
    if set(examples["label"]) == {0, 1}:
        return logistic_regression(trial, features, balanced="other" not in examples, scale=False)
    training, test = trial.data.split("train"), trial.data.split("test")
    if trial.metric == "bleu":
        nearest = NearestNeighbors(n_neighbors=1, metric="cosine").fit(features[training])
        predicted = examples["label"].to_numpy()[training[nearest.kneighbors(features[test])[1][:, 0]]]
    else:
        model = LinearSVC(random_state=trial.seed).fit(features[training], examples["label"].iloc[training])
        predicted = model.predict(features[test])
    return Outcome(trial.predictions(test, prediction=predicted))
