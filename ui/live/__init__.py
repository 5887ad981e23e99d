"""The live panel: Python computes a slider's whole sweep, and the browser picks the frame."""

from .controls import Choice, Counter, Run, Settings, Slider, Ticks, even_stops
from .panel import Experiment, Panel, Preset
from .scene import Block, Chart, Control, Crowd, Experiments, Json, Later, Predict, Text

__all__ = [
    "Block",
    "Chart",
    "Choice",
    "Control",
    "Counter",
    "Crowd",
    "Experiment",
    "Experiments",
    "Json",
    "Later",
    "Panel",
    "Predict",
    "Preset",
    "Run",
    "Settings",
    "Slider",
    "Text",
    "Ticks",
    "even_stops",
]
