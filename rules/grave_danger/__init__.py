"""Pigs in Grave Danger."""
