"""The tables, findings and report of Ding, Li, Shang and Chen (2022)."""
