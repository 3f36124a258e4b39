"""Load and run an encoder through sentence-transformers, which knows each model's pooling and prompts."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from codevecs.embeddings.huggingface import require_tokenizer
from codevecs.errors import InputError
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
    # The library would list the weights of a head that an encoder does not use. Missing weights are refused below.
    logging.set_verbosity_error()
    card = choose_card(device)
    model = SentenceTransformer(
        location,
        revision=revision,
        device="cpu" if card is None else f"cuda:{card}",
        trust_remote_code=False,
        model_kwargs={"dtype": getattr(torch, precision)},
    )
    if (network := _network_of(model)) is not None:
        require_tokenizer(model.tokenizer, location)
        _require_weights(network, location, revision)
        model.max_seq_length = min(filter(None, [max_tokens, model.max_seq_length, _positions_of(network)]))
        if model.tokenizer.pad_token is None:
            # A model that only generates has no padding. The attention mask hides whichever token stands for it.
            model.tokenizer.pad_token = model.tokenizer.eos_token
    return model


def _network_of(model: SentenceTransformer) -> Any:
    """The Hugging Face model within it. A model of static vectors has none."""
    return getattr(model[0], "auto_model", None)


def _positions_of(network: Any) -> int | None:
    """How many tokens a model like RoBERTa can read. Its first positions are reserved, which its config hides."""
    table = getattr(getattr(network, "embeddings", None), "position_embeddings", None)
    if not isinstance(table, torch.nn.Embedding) or table.padding_idx is None:
        return None
    return table.num_embeddings - table.padding_idx - 1


def _require_weights(network: Any, location: str, revision: str | None) -> None:
    """A weight that the checkpoint lacks is drawn at random, with no more than a warning. The pooler is never used."""
    _, loading_info = type(network).from_pretrained(
        network.name_or_path, config=network.config, revision=revision, output_loading_info=True
    )
    if missing := sorted(name for name in loading_info["missing_keys"] if "pooler" not in name):
        raise InputError(f"The checkpoint {location} lacks weights such as {missing[0]}; they would be random.")


def encode_by_length(model: SentenceTransformer, texts: list[str], are_queries: bool, prompt: str | None) -> np.ndarray:
    """Texts with a similar number of tokens share a batch, so that next to no padding is computed."""
    encode = model.encode_query if are_queries else model.encode_document
    if _network_of(model) is None:
        return encode(texts, prompt=prompt, show_progress_bar=False)
    limit = model.max_seq_length
    assert limit is not None
    texts = [text[: _CHARACTERS_PER_TOKEN * limit] for text in texts]
    tokens = model.tokenizer(texts, truncation=True, max_length=limit)["input_ids"]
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
