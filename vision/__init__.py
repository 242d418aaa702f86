"""Cameras, reading a picture, and following throws."""
