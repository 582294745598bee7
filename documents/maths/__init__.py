"""Printing mathematics: spelling names, laying out formulas and breaking their lines."""
