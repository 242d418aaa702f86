"""The vocabulary of a throw, and each game's rules. No pixels, files, clocks or randomness."""
