"""The book's results. Each has an `expression` in SymPy, and can be called by keyword on NumPy values."""

from symsvm.derivations.kernels.feature_maps import feature_map
from symsvm.derivations.topics.duality import dual_objective, lagrangian
from symsvm.derivations.topics.formula import Formula
from symsvm.derivations.topics.kernels import (
    gaussian_features,
    gaussian_gradient,
    gaussian_kernel,
    perceptron_gradient,
    perceptron_kernel,
    polynomial_gradient,
    polynomial_kernel,
    sigmoid_gradient,
    sigmoid_kernel,
)
from symsvm.derivations.topics.margin import (
    band_width,
    distance,
    functional_margin,
    geometric_margin,
    projection,
    score,
)
from symsvm.derivations.topics.multiclass import one_versus_one_machines
from symsvm.derivations.topics.networks import radial_basis_network, two_layer_perceptron
from symsvm.derivations.topics.novikoff import plain_bound, radius_bound, rate_bound
from symsvm.derivations.topics.tikhonov import hinge_loss, regularisation, regularised_risk

__all__ = [
    "Formula",
    "band_width",
    "distance",
    "dual_objective",
    "feature_map",
    "functional_margin",
    "gaussian_features",
    "gaussian_gradient",
    "gaussian_kernel",
    "geometric_margin",
    "hinge_loss",
    "lagrangian",
    "one_versus_one_machines",
    "perceptron_gradient",
    "perceptron_kernel",
    "plain_bound",
    "polynomial_gradient",
    "polynomial_kernel",
    "projection",
    "radial_basis_network",
    "radius_bound",
    "rate_bound",
    "regularisation",
    "regularised_risk",
    "score",
    "sigmoid_gradient",
    "sigmoid_kernel",
    "two_layer_perceptron",
]
