"""Solving derived problems, and certifying the answers."""
