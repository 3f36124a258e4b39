"""Tiny untrained checkpoints in the formats of CodeBERT and CuBERT."""

import json
import re
import string
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import BertConfig, BertModel, RobertaConfig, RobertaModel

_ARCHITECTURE = {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8, "initializer_range": 0.2}


def write_checkpoints(out: Path, texts: list[str], seed: int) -> None:
    """Write both models, with vocabularies that are learnt from `texts`."""
    torch.manual_seed(seed)
    _write_codebert(out / "codebert", texts)
    _write_cubert(out / "cubert", texts)


def _write_codebert(folder: Path, texts: list[str]) -> None:
    tokenizer = ByteLevelBPETokenizer()
    special_tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(texts, vocab_size=500, special_tokens=special_tokens, show_progress=False)
    config = RobertaConfig.from_dict(_ARCHITECTURE | {"vocab_size": tokenizer.get_vocab_size(), "hidden_size": 24})
    RobertaModel(config).save_pretrained(folder)
    tokenizer.save_model(str(folder))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "RobertaTokenizer"}))


def _write_cubert(folder: Path, texts: list[str]) -> None:
    words = sorted({word for text in texts for word in re.findall("[A-Z]?[a-z]+", text)})
    vocabulary = ["<pad>_", "<EOS>_"]
    for word in words:
        # CuBERT ends each part of an identifier with `_`, and marks with `^` that another part follows.
        vocabulary += [f"{word}_", f"{word}^_"]
    # Any other word is spelled with single characters.
    vocabulary += list(string.ascii_letters + string.digits + "\\;^_")
    config = BertConfig.from_dict(_ARCHITECTURE | {"vocab_size": len(vocabulary), "hidden_size": 40})
    BertModel(config).save_pretrained(folder)
    (folder / "vocabulary.txt").write_text("".join(f"'{entry}'\n" for entry in vocabulary))
