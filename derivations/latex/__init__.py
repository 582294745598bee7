"""Reading mathematics written in LaTeX."""
