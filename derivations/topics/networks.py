"""The decision function of a kernel machine, rewritten as a network with one hidden layer."""

from functools import cache

from sympy import Expr

from symsvm.derivations.algebra.nodes import Dot, KernelValue
from symsvm.derivations.algebra.written import rebuild, substitute, walk
from symsvm.derivations.chains.chain import Chain
from symsvm.derivations.duality.dualize import derive_model
from symsvm.derivations.kernels.catalogue import X, Z, parse_kernel
from symsvm.derivations.language.models import load_model
from symsvm.derivations.topics.formula import Formula


def _machine(kernel: str) -> Chain:
    """The soft margin's decision function under a kernel, with one output weight for each point."""
    derivation = derive_model(load_model("soft-margin"))
    assert derivation.decision is not None
    product: Expr = next(part for part in walk(derivation.decision) if isinstance(part, Dot))
    value = KernelValue(derivation.model.spaces[0].kernel, *product.args)
    formula = substitute(parse_kernel(kernel).formula, dict(zip((X, Z), product.args, strict=True)))

    def kernelised(part: Expr) -> Expr:
        return value if part == product else rebuild(part, kernelised)

    return (
        Chain(kernelised(derivation.decision), given="vector u[i]")
        .substitute("alpha[i]*y[i]", "v[i]", key="networks.why-output")
        .substitute(value, formula, key="networks.why-kernel")
    )


@cache
def sigmoid_chain() -> Chain:
    return _machine("sigmoid").substitute("x[i]", "u[i]/gamma", key="networks.why-hidden").cancel()


@cache
def gaussian_chain() -> Chain:
    return _machine("rbf(sigma=1)").substitute("x[i]", "u[i]", key="networks.why-centres")


two_layer_perceptron = Formula("two_layer_perceptron", lambda: sigmoid_chain().expression)
radial_basis_network = Formula("radial_basis_network", lambda: gaussian_chain().expression)
