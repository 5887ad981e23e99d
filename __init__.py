"""HazardLab: a course on why hazard ratios mislead.

`hazardlab.core` holds its statistics, and `hazardlab.plot` draws their results.
"""

from typing import TYPE_CHECKING

__all__ = ["plot"]

if TYPE_CHECKING:
    from hazardlab.ui.charts.plot import plot
else:

    def __getattr__(name: str) -> object:
        """Imports `plot` when it is first used, so that `hazardlab.core` loads no Plotly."""
        if name != "plot":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from hazardlab.ui.charts.plot import plot

        return plot
