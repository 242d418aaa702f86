"""What a fixed camera learns: the table's plane, its background, a mirror and the tray."""
