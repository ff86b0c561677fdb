"""Confidence as it is shown."""

import math


def shown_confidence(confidence: float) -> float:
    """Rounded down, so that no figure under the limit of trust reads as the limit."""
    return math.floor(confidence * 100 + 1e-9) / 100
