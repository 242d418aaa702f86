"""Finding the tray, and its wall in three dimensions."""
