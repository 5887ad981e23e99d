"""The published figures, recomputed, and the paper's simulation studies."""
