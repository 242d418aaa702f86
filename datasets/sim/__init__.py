"""The simulator: ray-traced pigs on tables, with exact labels. Lengths are millimetres."""
