"""Kernels: formulas, Gram matrices, validity and feature maps."""
