import json
import os

OVERRIDES = json.loads(os.environ.get("TUNE", "{}"))


def T(name: str, default: float) -> float:
    return OVERRIDES.get(name, default)
