"""The games that are played, as an event log: what happened, what it came to, and undoing it."""
