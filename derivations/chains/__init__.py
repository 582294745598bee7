"""Chains of statements whose lines are computed by moves, and checked."""
