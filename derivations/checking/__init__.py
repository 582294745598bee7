"""Proving and refuting claims."""
