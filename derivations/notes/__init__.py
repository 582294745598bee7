"""Judging the formulas in lecture notes."""
