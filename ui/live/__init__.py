"""The live panel: Python computes a slider's whole sweep, and the browser picks the frame."""

from .component import show_panel
from .controls import Choice, Settings, Slider, even_stops
from .panel import Experiment, Panel, Preset
from .scene import Block, Chart, Control, Crowd, Experiments, Json, Text

__all__ = [
    "Block",
    "Chart",
    "Choice",
    "Control",
    "Crowd",
    "Experiment",
    "Experiments",
    "Json",
    "Panel",
    "Preset",
    "Settings",
    "Slider",
    "Text",
    "even_stops",
    "show_panel",
]
