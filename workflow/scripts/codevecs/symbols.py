"""The symbols that every vocabulary starts with, so that their ids are the same for every dataset and every model."""

SPECIALS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, STOP = range(len(SPECIALS))
