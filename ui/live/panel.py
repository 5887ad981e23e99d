"""What a page declares to get a live panel."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from hazardlab.core.errors import InputError

from .controls import AnyControl, Settings, Slider
from .scene import Block


@dataclass(frozen=True)
class Preset:
    """A button that resets every control, and then makes these changes."""

    label: str
    changes: Mapping[str, float | str] = field(default_factory=dict)


@dataclass(frozen=True)
class Experiment:
    """A prediction to make, the preset that tests it, and what to say once it has been tried."""

    question: str
    preset: Preset
    answer: Callable[[Settings], str]

    def __post_init__(self) -> None:
        if not callable(self.answer):
            raise TypeError("An Experiment's answer must be a function from Settings to HTML.")


@dataclass(frozen=True, eq=False)
class Panel:
    """`draw` must be vectorised: a swept slider reaches it as a column, with a row per frame."""

    name: str
    draw: Callable[[Settings], Sequence[Block]]
    controls: Sequence[AnyControl] = ()
    presets: Sequence[Preset] = ()
    experiments: Sequence[Experiment] = ()

    @property
    def sliders(self) -> dict[str, Slider]:
        return {control.key: control for control in self.controls if isinstance(control, Slider)}

    def answers(self, settings: Settings) -> list[str | None]:
        """Each experiment's answer, if these are its settings."""
        return [
            each.answer(settings) if self.settings(**each.preset.changes) == settings else None
            for each in self.experiments
        ]

    def read(self, query: Mapping[str, str]) -> tuple[Settings, list[str]]:
        """The settings in a link, and a sentence for each value that had to be replaced."""
        texts, faults = {}, []
        for control in self.controls:
            given = query.get(control.key, control.default_text)
            try:
                texts[control.key] = control.parse(given)
            except InputError as rule:
                texts[control.key] = control.default_text
                shown = textwrap.shorten(given, 30, placeholder="…")
                faults.append(f"{control.label}: {rule}, not “{shown}”.")
        return Settings(texts), faults

    def settings(self, **changes: float | str) -> Settings:
        """The defaults with some changes, which must be valid."""
        settings, faults = self.read({key: str(value) for key, value in changes.items()})
        faults += [f"There is no control {key!r}." for key in changes if key not in settings.texts]
        if faults:
            raise ValueError(" ".join(faults))
        return settings
