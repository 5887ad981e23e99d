"""Names for the colours of theme.css, which has a light and a dark value for each."""

INK = "var(--hl-ink)"
MUTED = "var(--hl-muted)"
PAPER = "var(--hl-paper)"
GRID = "var(--hl-grid)"

BLUE = "var(--hl-blue)"
VERMILLION = "var(--hl-vermillion)"
GREEN = "var(--hl-green)"
PURPLE = "var(--hl-purple)"
ORANGE = "var(--hl-orange)"


GROUP_COLOURS = (BLUE, VERMILLION, GREEN, PURPLE, ORANGE, MUTED, INK)
