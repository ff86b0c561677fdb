"""What fills the window. Each module here has `install(window)` and a `RANK`; the lowest comes first."""
