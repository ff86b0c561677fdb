"""A player for each kind of recording, and the controls that they share."""
