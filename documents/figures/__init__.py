"""Matplotlib figures in one style. Matplotlib itself loads only when one is drawn."""
