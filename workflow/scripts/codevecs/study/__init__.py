"""What a study is: its config, its grid of cells and the formats of its files."""
