"""The Pig Is Sus."""
