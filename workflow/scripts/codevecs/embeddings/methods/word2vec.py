"""Word2vec (Mikolov et al. 2013)."""

from codevecs.config.settings import EmbeddingName
from codevecs.embeddings.method import Embedding, Inputs
from codevecs.embeddings.skipgram import SkipGramMethod
from codevecs.vectors.store import VectorFile


class Word2vec(SkipGramMethod):
    """gensim's skip-gram. Started from the path skip-gram's vectors, it is StrucTexVec's second stage."""

    start_from: EmbeddingName | None = None
    """An embedding of the same width to start from. All of its tokens are kept, whatever `min_count` is."""

    def build(self, inputs: Inputs) -> Embedding:
        import gensim.models

        start = None if self.start_from is None else VectorFile(inputs.files["start_from"])
        trained = self.train(gensim.models.Word2Vec, inputs, start).wv
        return Embedding(trained.index_to_key, trained.vectors)
