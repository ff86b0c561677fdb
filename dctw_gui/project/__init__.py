"""The open document, its history, and the jobs that work on it."""
