"""From a primal problem to its Lagrange dual."""
