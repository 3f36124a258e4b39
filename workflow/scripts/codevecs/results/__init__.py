"""Keys, records and manifests, and the store that keeps finished results."""
