"""Count a corpus's tokens, and refuse a corpus that is too small to train on."""

from collections import Counter
from pathlib import Path

from codevecs.errors import InputError

MIN_CORPUS_SIZE = 1000


def require_corpus(size: int, unit: str) -> None:
    """`unit` says what was counted, such as "triples"."""
    if size < MIN_CORPUS_SIZE:
        raise InputError(f"The corpus has {size} {unit}. Training an embedding takes at least {MIN_CORPUS_SIZE}.")


def token_counts(text: Path, min_count: int) -> Counter[str]:
    """Count every token, however rare. `min_count` serves only to check that enough text will be left to train on."""
    counts: Counter[str] = Counter()
    with text.open(encoding="utf-8") as lines:
        for line in lines:
            counts.update(line.split())
    require_corpus(sum(count for count in counts.values() if count >= min_count), f"tokens seen {min_count}+ times")
    return counts


def commonest_tokens(counts: Counter[str], min_count: int, limit: int | None = None) -> list[str]:
    """The tokens that occur at least `min_count` times, commonest first, and at most `limit` of them."""
    return [token for token, count in counts.most_common(limit) if count >= min_count]
