"""Signed updates: the loader, the images that it takes, and sending them (docs/updates.md)."""
