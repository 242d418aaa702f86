"""Pass the Pigs."""
