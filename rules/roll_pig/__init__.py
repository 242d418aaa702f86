"""Roll Pig Game."""
