"""Live pictures: the engine, the marks that they share, and a module for each lesson."""

from knnlab.explorers.engine import Choice, Explorer, Slider, Switch, picture, remembered
from knnlab.explorers.source import show_source

__all__ = ["Choice", "Explorer", "Slider", "Switch", "picture", "remembered", "show_source"]
