"""The book's results. Each has an `expression` in SymPy, and can be called by keyword on NumPy values."""

from symsvm.derivations.kernels.feature_maps import feature_map
from symsvm.derivations.topics.formula import Formula
from symsvm.derivations.topics.margin import distance, functional_margin, geometric_margin, projection, score
from symsvm.derivations.topics.multiclass import one_versus_one_machines
from symsvm.derivations.topics.networks import radial_basis_network, two_layer_perceptron
from symsvm.derivations.topics.novikoff import plain_bound, radius_bound, rate_bound
from symsvm.derivations.topics.tikhonov import hinge_loss, regularisation, regularised_risk

__all__ = [
    "Formula",
    "distance",
    "feature_map",
    "functional_margin",
    "geometric_margin",
    "hinge_loss",
    "one_versus_one_machines",
    "plain_bound",
    "projection",
    "radial_basis_network",
    "radius_bound",
    "rate_bound",
    "regularisation",
    "regularised_risk",
    "score",
    "two_layer_perceptron",
]
