"""The input embeddings of a pre-trained encoder."""

from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.embeddings.huggingface import HuggingFaceMethod, require_tokenizer
from codevecs.embeddings.method import Embedding, Inputs
from codevecs.errors import InputError
from codevecs.vectors.spelling import TOKENIZER

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class Transformer(HuggingFaceMethod):
    """The input embeddings of an encoder that has a Hugging Face tokeniser, such as CodeBERT."""

    def build(self, inputs: Inputs) -> Embedding:
        vectors, revision = self.input_embeddings(inputs)
        tokenizer = self._tokenizer(inputs)
        # Some models have more rows than their tokeniser has entries.
        keys = [tokenizer.id_to_token(row) or f"<unused{row}>" for row in range(len(vectors))]

        def save_tokenizer(folder: Path) -> None:
            tokenizer.save(str(folder / TOKENIZER))

        return Embedding(keys, vectors, {"revision": revision}, save_tokenizer)

    def _tokenizer(self, inputs: Inputs) -> "Tokenizer":
        """The model's tokeniser in its fast form, which can be stored as one file and opened without transformers."""
        import transformers

        # Since version 5, transformers fails on extra special tokens that are listed as objects, as CodeT5's are.
        # No program has such a token, so they are left out. Version 4 reads them, and does not take this option.
        options: dict[str, object] = {} if transformers.__version__.startswith("4.") else {"extra_special_tokens": []}
        loaded = self.load(transformers.AutoTokenizer, inputs, **options)
        if not hasattr(loaded, "backend_tokenizer"):
            raise InputError(
                f"The tokeniser of {self.location(inputs)}, a {type(loaded).__name__}, has no fast form "
                "(tokenizer.json). Write the model's tokens and rows to a vector file, and give that."
            )
        require_tokenizer(loaded, self.location(inputs))
        return loaded.backend_tokenizer
