"""Colours that readers with any common colour blindness can tell apart."""

from dataclasses import dataclass

import numpy as np

# ColorBrewer's YlGnBu. Zero is yellow, so that it cannot be taken for the grey of a masked cell.
ATTENTION_SCALE = (
    "#ffffd9",
    "#edf8b1",
    "#c7e9b4",
    "#7fcdbb",
    "#41b6c4",
    "#1d91c0",
    "#225ea8",
    "#253494",
    "#081d58",
)
# ColorBrewer's PuOr, with white for no change.
CHANGE_SCALE = ("#7f3b08", "#e08214", "#fdb863", "#ffffff", "#b2abd2", "#8073ac", "#2d004b")
MASKED = "#c8c8c8"
INK = "#1a1a1a"
RULE = "#8a8a8a"
# From Okabe and Ito's set.
BLUE, VERMILION = "#0072b2", "#d55e00"


@dataclass(frozen=True)
class Scale:
    """Evenly spaced colours from a low value to a high one."""

    colours: tuple[str, ...]
    low: float
    high: float

    def rgb(self, value: float) -> tuple[int, ...]:
        stops = np.linspace(self.low, self.high, len(self.colours))
        channels = zip(*(bytes.fromhex(colour[1:]) for colour in self.colours), strict=True)
        return tuple(round(np.interp(value, stops, channel)) for channel in channels)

    def ink(self, value: float) -> str:
        """The colour of text that can be read on this value's colour."""
        red, green, blue = self.rgb(value)
        return "#ffffff" if 0.299 * red + 0.587 * green + 0.114 * blue < 130 else INK


SHARE = Scale(ATTENTION_SCALE, 0.0, 1.0)
CHANGE = Scale(CHANGE_SCALE, -1.0, 1.0)
