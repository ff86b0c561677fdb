"""Features of a face."""

from dctw_gui.features.scene import scene

mouth = face = scene
