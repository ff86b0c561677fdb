"""Generated recordings with a known alignment."""
