"""From derived expressions to NumPy functions and quadratic programs."""
