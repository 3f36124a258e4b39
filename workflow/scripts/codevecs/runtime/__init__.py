"""How a job runs, as opposed to what it computes. Nothing here is part of a result's key."""
