"""The alignment methods. Each module here that defines `METHODS` is found by the registry."""
