"""Recordings, and one reader for each format."""
