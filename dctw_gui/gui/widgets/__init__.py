"""Small widgets and the theme, used by every view."""
