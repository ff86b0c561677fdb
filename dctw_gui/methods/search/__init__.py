"""Our held-out search: it finds a time map that unseen data confirms."""
