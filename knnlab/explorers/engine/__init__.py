"""What every explorer runs on. CONTRIBUTING.md follows a frame from `draw` to the screen."""

from knnlab.explorers.engine.controls import Choice, Slider, Switch
from knnlab.explorers.engine.explorer import Explorer
from knnlab.explorers.engine.scene import remembered
from knnlab.explorers.engine.still import picture

__all__ = ["Choice", "Explorer", "Slider", "Switch", "picture", "remembered"]
