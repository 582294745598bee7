"""The model language: reading and writing models and formulas."""
