"""The recordings along time, one above the other."""
