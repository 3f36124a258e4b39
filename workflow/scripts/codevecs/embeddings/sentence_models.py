"""Load and run an encoder through sentence-transformers, which knows each model's pooling and prompts."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from codevecs.embeddings.huggingface import require_tokenizer
from codevecs.runtime.progress import progress
from codevecs.training.cards import choose_card

# A batch has about this many tokens. A CPU is fastest when a batch stays in its cache.
_TOKENS_PER_BATCH = {"cpu": 2048, "cuda": 32_768}
# No token is longer, so this much of a text for each token is all that a model can read.
_CHARACTERS_PER_TOKEN = 100


@lru_cache(maxsize=1)
def load_model(
    location: str, revision: str | None, precision: str, max_tokens: int, device: str
) -> SentenceTransformer:
    logging.disable_progress_bar()
    card = choose_card(device)
    model = SentenceTransformer(
        location,
        revision=revision,
        device="cpu" if card is None else f"cuda:{card}",
        trust_remote_code=False,
        model_kwargs={"dtype": getattr(torch, precision)},
    )
    if hasattr(model[0], "auto_model"):
        require_tokenizer(model.tokenizer, location)
        model.max_seq_length = min(model.max_seq_length, max_tokens)
        if model.tokenizer.pad_token is None:
            # A model that only generates has no padding. The attention mask hides whichever token stands for it.
            model.tokenizer.pad_token = model.tokenizer.eos_token
    return model


def encode_by_length(model: SentenceTransformer, texts: list[str], are_queries: bool, prompt: str | None) -> np.ndarray:
    """Texts with a similar number of tokens share a batch, so that next to no padding is computed."""
    encode = model.encode_query if are_queries else model.encode_document
    if not hasattr(model[0], "auto_model"):
        # A model of static vectors pads nothing.
        return encode(texts, prompt=prompt, show_progress_bar=False)
    texts = [text[: _CHARACTERS_PER_TOKEN * model.max_seq_length] for text in texts]
    tokens = model.tokenizer(texts, truncation=True, max_length=model.max_seq_length)["input_ids"]
    lengths = np.array([max(len(ids), 1) for ids in tokens])
    longest_first = np.argsort(-lengths, kind="stable")
    parts = []
    with progress(int(lengths.sum()), "tokens") as bar:
        for batch in _batches(longest_first, lengths, _TOKENS_PER_BATCH[model.device.type]):
            chosen = [texts[place] for place in batch]
            parts.append(encode(chosen, prompt=prompt, batch_size=len(batch), show_progress_bar=False))
            bar.update(int(lengths[batch].sum()))
    return np.concatenate(parts)[np.argsort(longest_first)]


def _batches(longest_first: np.ndarray, lengths: np.ndarray, tokens: int) -> Iterator[np.ndarray]:
    start = 0
    while start < len(longest_first):
        size = max(tokens // lengths[longest_first[start]], 1)
        yield longest_first[start : start + size]
        start += size
