"""Indexed sums and inner products, symbolic in the sizes and the dimension."""
