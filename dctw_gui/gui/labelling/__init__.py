"""Labelling in the window: the tier at hand, what can be done to it, and learning from it."""
