"""One lesson a file: its prose, its controls and the figures it shows."""
