"""HazardLab: a course on why hazard ratios mislead. `hazardlab.core` holds its statistics."""
