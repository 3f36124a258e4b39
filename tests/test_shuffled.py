"""The shuffled control keeps the scale of the rows that a dataset meets, and none of their meaning."""

import numpy as np
import pytest

from codevecs.embeddings.method import Embedding, Inputs, save_embedding
from codevecs.embeddings.methods.shuffled import Shuffled


def shuffle(folder, rows, seed=1):
    save_embedding(Embedding([f"t{row}" for row in range(len(rows))], rows), folder / "e.bin")
    return Shuffled(of="e", seed=seed).build(Inputs({"of": folder / "e.bin"})).vectors


def test_common_tokens_keep_their_norms_wherever_they_stand(tmp_path):
    rng = np.random.default_rng(0)
    is_common = rng.random(3000) < 0.1
    rows = rng.normal(size=(3000, 16)).astype(np.float32)
    rows[is_common] *= 3
    before, after = (np.linalg.norm(table[is_common], axis=1) for table in (rows, shuffle(tmp_path, rows)))
    assert after.mean() == pytest.approx(before.mean(), rel=0.01)
    assert np.median(np.abs(after / before - 1)) < 0.03


@pytest.mark.parametrize("spread", [0, 0.5])
def test_tokens_lose_their_topics(tmp_path, spread):
    """Each topic's tokens stand together in the file. Without a spread, all norms are tied."""
    topics = np.arange(1000) // 20
    rows = np.eye(50, dtype=np.float32)[topics] * np.random.default_rng(0).lognormal(0, spread, (1000, 1))
    shuffled = shuffle(tmp_path, rows)
    same_topic = topics[:, None] == topics
    np.fill_diagonal(same_topic, False)
    new_topics = shuffled.argmax(axis=1)
    # By chance alone, both are 1 in 50.
    assert (new_topics == topics).mean() < 0.04
    assert (new_topics[:, None] == new_topics)[same_topic].mean() < 0.04
    assert not np.array_equal(shuffled, shuffle(tmp_path, rows, seed=2))
