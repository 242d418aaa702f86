"""Labelled pictures: their formats, and the simulator that makes them."""
