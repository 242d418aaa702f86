"""Other tools' dataset formats, in and out."""
