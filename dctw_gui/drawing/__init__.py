"""Plots and skeletons, drawn once for the window and, offscreen, for exports."""
