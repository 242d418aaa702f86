"""The studio, where pictures are labelled."""
