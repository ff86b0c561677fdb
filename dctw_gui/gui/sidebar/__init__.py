"""The panels at the left: recordings, method and runs."""
