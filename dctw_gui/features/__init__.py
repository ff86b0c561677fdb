"""Turn a recording into the numbers that methods align."""
