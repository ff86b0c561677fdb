"""Numerical kernels on plain arrays: DTW, soft paths, warp bases, CCA and metrics."""
