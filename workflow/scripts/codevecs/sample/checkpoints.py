"""Tiny untrained checkpoints in the formats of CodeBERT and CuBERT."""

import json
import re
import string
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import BertConfig, BertModel, RobertaConfig, RobertaModel

_SHAPE = {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8, "initializer_range": 0.2}


def write_checkpoints(out: Path, texts: list[str], seed: int) -> None:
    torch.manual_seed(seed)
    tokenizer = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(texts, vocab_size=500, special_tokens=specials, show_progress=False)
    shape = {"vocab_size": tokenizer.get_vocab_size(), "hidden_size": 24}
    RobertaModel(RobertaConfig.from_dict(_SHAPE | shape)).save_pretrained(out / "codebert")
    tokenizer.save_model(str(out / "codebert"))
    (out / "codebert" / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "RobertaTokenizer"}))

    words = sorted({word for text in texts for word in re.findall("[A-Z]?[a-z]+", text)})
    letters = string.ascii_letters + string.digits + "\\;^_"
    entries = ["<pad>_", "<EOS>_", *(word + end for word in words for end in ("_", "^_")), *letters]
    shape = {"vocab_size": len(entries), "hidden_size": 40}
    BertModel(BertConfig.from_dict(_SHAPE | shape)).save_pretrained(out / "cubert")
    (out / "cubert" / "vocabulary.txt").write_text("".join(f"'{entry}'\n" for entry in entries))
