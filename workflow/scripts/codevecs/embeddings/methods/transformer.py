"""The input embeddings of a pre-trained encoder."""

from pathlib import Path

from codevecs.embeddings.huggingface import HuggingFaceMethod
from codevecs.embeddings.method import Embedding, Inputs
from codevecs.vectors.spelling import TOKENIZER


class Transformer(HuggingFaceMethod):
    """The input embeddings of an encoder that has a Hugging Face tokeniser, such as CodeBERT."""

    def build(self, inputs: Inputs) -> Embedding:
        from transformers import AutoTokenizer

        vectors, revision = self.input_embeddings(inputs)
        tokenizer = self.load(AutoTokenizer, inputs).backend_tokenizer
        # Some models have more rows than their tokeniser has entries.
        keys = [tokenizer.id_to_token(row) or f"<unused{row}>" for row in range(len(vectors))]

        def save_tokenizer(folder: Path) -> None:
            tokenizer.save(str(folder / TOKENIZER))

        return Embedding(keys, vectors, {"revision": revision}, save_tokenizer)
