"""Comparing runs: the queue, the paths, the table, the players side by side and the key frames."""
