"""Following pigs from frame to frame, and calling throws."""
