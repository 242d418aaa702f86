"""The running table and its page."""
