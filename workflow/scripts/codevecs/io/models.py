"""What a downloaded model's folder holds besides the model's own files."""

# The file that holds the commit which was downloaded.
REVISION = "REVISION"
